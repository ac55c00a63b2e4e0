from axe_playwright_python.sync_playwright import Axe


def violations(page):
    """What axe finds on the page, as lines that say where."""
    found = Axe().run(page).response["violations"]
    return [f"{rule['id']}: {node['html'][:160]}" for rule in found for node in rule["nodes"]]
