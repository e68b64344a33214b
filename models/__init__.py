"""Networks and their training: arrays and strings in, numbers and strings out."""

import os
import sys

# Set before either library is imported. OpenVINO reports every import unless its telemetry package
# is missing, and a None in sys.modules is how Python marks a package as missing.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]

# A site may set years, to mean "never", and the hub's client overflows beyond 24 days.
LONGEST_WAIT_SECONDS = 24 * 60 * 60
if (wait := os.environ.get("HF_HUB_ETAG_TIMEOUT", "")).isdecimal():
    os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(wait), LONGEST_WAIT_SECONDS))

# A model's files of weights. Ours has a head, and an encoder if that was tuned; the paper's is one network.
HEAD, ENCODER, NETWORK, FAMILIAR = "head", "encoder", "network", "familiar"
