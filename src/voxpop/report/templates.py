"""Fill a page's template. Every value is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined


def fill(template: str, **values: object) -> str:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["count"] = "{:,}".format
    environment.filters["points"] = lambda share: f"{round(100 * share):+d}".replace("-", "−")
    return environment.get_template(template).render(values)
