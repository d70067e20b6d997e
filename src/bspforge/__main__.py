import sys

from bspforge._cli import main

sys.exit(main())
