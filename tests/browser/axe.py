from axe_playwright_python.sync_playwright import Axe


def violations(page):
    """What axe finds on the page, as lines that say where."""
    # A line that is still fading in would be measured at half its contrast.
    page.emulate_media(reduced_motion="reduce")
    # Preloading injects styles, which the content security policy refuses.
    found = Axe().run(page, options={"preload": False}).response["violations"]
    return [f"{rule['id']}: {node['html'][:160]}" for rule in found for node in rule["nodes"]]
