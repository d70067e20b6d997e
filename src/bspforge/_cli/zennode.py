"""usage: bspforge-zennode {switch} FILE[+FILE...] [MAP[+MAP...]] [-o|-x NAME] ...

bspforge behind ZenNode's and ZokumBSP's command line. A letter takes + (on) or
- (off), and sub-options chain, as in -bo=1z=0s. * marks a default.

  -o NAME    write the whole WAD (default: the first FILE's name, in this folder)
  -x NAME    write only the chosen maps
  -t         build, but write nothing
  -c, -cc    16 or 24-bit colours          -v  print the version
  -s[elpvnt] also show sectors, linedefs, splits, vertices, nodes, things;
             a all of these, m totals, x measure against 65,536
  -gs=0*|1|2 merge lines for collision: no, within a sector, also any walls
  --format=vanilla*|auto|deep|xnod|...  the nodes' format, as in `bspforge build`

  -b*        build the blockmap
    c*       share equal lists             s   share lists that hold more lines
    r*       drop lines that stop nothing  i   imitate id's builder
    z=0|1*|2 a zero in each list: none, first, last
    o=0|1    origin 0,0 or 8,8             o=X,Y  that origin
    o=2*|3|4 the best of 49 origins; the best of all 16,384
    b        allow one too big for vanilla h   print it as an HTML page

  -n*        build the nodes
    a=d*|s|f balanced, fewest splits, fast (also -n2, -n1, -n3 and a=q)
    a=a      adaptive: the best of several trees
    a=m|v    search much longer: by m=b*|s|u (both, segs, subsectors) and w=N wide;
             or for the fewest splits, through vertex pairs
    p=b*|s|u|z|m  favour both, segs, subsectors or depth; try several
    t=N|x    look ahead in sets of up to N lines (100*), or as far as is useful
    s=a*|z   prefer splits on whole coordinates, or do not
    u*       one sector in each subsector  c*  angles from the segs' own ends
    i        no segs for invisible lines   b   no back segs in shut sectors
    q        no progress bar

  -r*        build the reject
    z        hide nothing                  f   replace one that holds effects
    m        read FILE.rej (RMB options)   g*  accepted; the result is the same
"""

import os
import sys
from contextlib import redirect_stdout

import bspforge
from bspforge._base.errors import UsageError
from bspforge._base.outputs import Outputs
from bspforge._cli.editor_output import (
    escaped_html,
    hiding_error_word,
    is_from_slade,
    on_standard_output,
)
from bspforge._cli.plain import Style
from bspforge._cli.shown_build import shown_build
from bspforge._doom.build.report import BuildReport
from bspforge._doom.build.zennode.jobs import (
    Job,
    check_sources,
    claim_outputs,
    configured_switches,
    parse_jobs,
)

_NO_ARGUMENTS = 255  # ZenNode's exit status


def _run(job: Job, page: str | None = None) -> BuildReport:
    switches = job.switches
    style = Style(
        rows=switches.rows(),
        totals=switches["sm"],
        limit_scale=2 if switches["sx"] else 1,
        colours="truecolor" if switches["cc"] else "standard" if switches["c"] else None,
        progress=not switches["nq"],
        table=True,
    )
    options = switches.options(maps=job.levels, extract=job.extract, blockmap_html=page)
    return shown_build(style, job.sources, job.output, options)


def _run_with_page(job: Job) -> BuildReport:
    """Standard output gets the page alone, so that it can be sent to a file."""
    import tempfile  # noqa: PLC0415 - 7 ms

    with tempfile.TemporaryDirectory() as folder:
        with redirect_stdout(sys.stderr):
            report = _run(job, page := os.path.join(folder, "page.html"))
        with open(page, "rb") as file:
            sys.stdout.flush()
            sys.stdout.buffer.write(escaped_html(file.read()))
    return report


def dispatch(arguments: list[str]) -> int:
    if is_from_slade(arguments):
        return on_standard_output("bspforge-zennode", _dispatch, arguments)
    return _dispatch(arguments)


def _dispatch(arguments: list[str]) -> int:
    if not arguments or arguments[0] in ("-h", "--help", "-?", "/?"):
        print(__doc__, end="")
        return 0 if arguments else _NO_ARGUMENTS
    try:
        with Outputs() as outputs:
            jobs = parse_jobs(arguments, configured_switches())
    except UsageError as error:
        print(f"bspforge-zennode: error: {error}", file=sys.stderr)
        return 2
    if not jobs:
        print(f"bspforge-zennode {bspforge.__version__}")
    check_sources(jobs)
    claim_outputs(jobs, outputs)
    with hiding_error_word():
        for job in jobs:
            report = (_run_with_page if job.switches["bh"] and job.switches["b"] else _run)(job)
            if job is not jobs[-1] and any(n.kind == "search-interrupted" for n in report.notices):
                raise KeyboardInterrupt  # the Ctrl-C that ended a search stops the later jobs too
    return 0
