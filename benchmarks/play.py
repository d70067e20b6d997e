"""How fast Freedoom's maps export, whether each opens cleanly, and what a tic and a frame cost."""

import argparse
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from playwright.sync_api import Browser, Page, sync_playwright

from mapkit import maps_in, read_wad
from measure import FORGE, Run, print_table

CROWDED = ("freedoom2", "MAP12")
EXPORT_SECONDS, TIC_MS, FRAME_MS = 3, 2, 8

# The page's own loop is paused. The player runs in a wide circle, firing. A frame's time includes
# one whole tic and its fog, which at 60 frames a second is the worse of the two kinds of frame.
# Tics that run back to back share the cores with the compiler's threads; paced ones do not.
MEASURE = """async ({ paced = 0, tics = 0, frames = 0, particles = 0 }) => {
  const { wakeAll } = await import("game/sim/monsters.js");
  const { IDLE } = await import("game/sim/world.js");
  const { world, view } = window.game;
  const { body } = world.player;
  const timed = (work) => {
    const started = performance.now();
    work();
    return performance.now() - started;
  };
  const tick = () => {
    const angle = world.tic / 40;
    body.health = 1e6;
    world.exit = null;
    world.tick({ ...IDLE, east: Math.cos(angle), north: Math.sin(angle), angle, fire: true });
  };
  wakeAll(world);
  const times = { paced: [], tic: [], frame: [] };
  while (times.paced.length < paced) {
    await new Promise(requestAnimationFrame);
    times.paced.push(timed(tick));
  }
  while (times.tic.length < tics) times.tic.push(timed(tick));
  while (times.frame.length < frames) {
    await new Promise(requestAnimationFrame);
    view.particles.burst("explosion", body.x, body.y, particles - view.particles.count);
    times.frame.push(timed(() => (tick(), view.afterTic(), view.draw(0.5, 1 / 60))));
  }
  return times;
}"""


def export(wad: Path, name: str, site: Path) -> float:
    run = Run(f"exporting {name}", [FORGE[0], "export", wad, "--map", name, "-o", f"{site}/"])
    run.once()
    return run.seconds


def open_site(browser: Browser, site: Path, complaints: list[str]) -> Page:
    """Lets it run for some tics, and pauses it."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.on("console", lambda said: said.type == "error" and complaints.append(said.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.goto((site / "index.html").as_uri())
    page.wait_for_function("() => window.game?.world.tic >= 20")
    page.keyboard.press("KeyP")
    return page


def measure(page: Page, **counts: int) -> dict[str, list[float]]:
    page.wait_for_timeout(1500)  # until the page has stopped drawing
    return page.evaluate(MEASURE, counts)


def crowd(page: Page, fresh: Page) -> bool:
    times = measure(page, tics=1050, frames=300, particles=2000)
    times["paced"] = measure(fresh, paced=1050)["paced"]
    rows = [
        {
            " ".join(CROWDED): label,
            "mean ms": statistics.fmean(times[key]),
            "99th percentile": float(statistics.quantiles(times[key], n=100)[-1]),
            "limit": limit,
        }
        for key, label, limit in (
            ("paced", "a tic, paced as in play", TIC_MS),
            ("tic", "a tic, back to back", TIC_MS),
            ("frame", "a frame's script, with a tic and 2,000 particles", FRAME_MS),
        )
    ]
    print_table(rows)
    return all(row["99th percentile"] <= row["limit"] for row in rows)


def survey(browser: Browser, wad: Path, names: list[str]) -> bool:
    seconds, errors, fast = {}, 0, True
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            site, complaints = Path(folder, "site"), []
            seconds[name] = export(wad, name, site)
            with open_site(browser, site, complaints) as page:
                if (wad.stem, name) == CROWDED:
                    with open_site(browser, site, complaints) as fresh:
                        fast = crowd(page, fresh)
        for complaint in dict.fromkeys(complaints):
            print(f"{wad.name} {name}: {complaint}")
        errors += len(complaints)
    slowest = max(seconds, key=seconds.get)
    row = {"WAD": wad.name, "maps": len(names), "console errors": errors, "slowest export": slowest}
    print_table([row | {"seconds": seconds[slowest], "limit": EXPORT_SECONDS}])
    return fast and not errors and seconds[slowest] <= EXPORT_SECONDS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--wads", type=Path, default=Path("/usr/share/games/doom"), help="folder")
    parser.add_argument("--maps", nargs="+", type=str.upper, help="only these, as E1M1 MAP12")
    arguments = parser.parse_args()
    passed = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for wad in arguments.wads / "freedoom1.wad", arguments.wads / "freedoom2.wad":
            names = [n for n in maps_in(read_wad(wad)) if not arguments.maps or n in arguments.maps]
            if names:
                passed.append(survey(browser, wad, names))
    if not passed:
        parser.error("Freedoom has none of those maps")
    if not all(passed):
        sys.exit("A limit was missed.")


if __name__ == "__main__":
    main()
