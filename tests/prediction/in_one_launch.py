"""Several commands under one torchrun, as a launch takes longer than they do."""

import json
import sys
from unittest.mock import patch

from accelerate import PartialState

from cli import app

*earlier, last = json.loads(sys.argv[1])
with patch.object(PartialState, "destroy_process_group"):
    for arguments in earlier:
        app(arguments, standalone_mode=False)
app(last)
