"""The `voxpop` command: options in, tables and messages out."""
