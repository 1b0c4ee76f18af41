"""Lazaridou's joint model of aspect, sentiment and discourse (2012). docs/model.md gives its joint distribution."""
