"""From a protocol to its items: who is eligible, who is drawn, and how their texts are shown."""
