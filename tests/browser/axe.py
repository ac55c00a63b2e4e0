from axe_playwright_python.sync_playwright import Axe


def violations(page):
    """What axe finds on the page, as lines that say where."""
    # Preloading injects styles, which the content security policy refuses.
    found = Axe().run(page, options={"preload": False}).response["violations"]
    return [f"{rule['id']}: {node['html'][:160]}" for rule in found for node in rule["nodes"]]
