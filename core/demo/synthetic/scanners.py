"""The imaginary hospital's X-ray rooms."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Scanner:
    name: str
    model: str
    station: str
    department: str
    modality: str
    long_side: int  # pixels
    short_side: int
    bits: int
    kvp: int
    noise: float
    blur: float  # pixels
    edge_gain: float
    equalisation: float  # the share of large-scale contrast that its processing takes out
    gamma: float
    collimation: float  # the widest shutter, as a share of the film
    is_monochrome1: bool = False


# fmt: off
SCANNERS = (
    Scanner(name="Scanner A", model="Flat panel 1", station="ROOM1", department="Emergency", modality="DX",
            long_side=1056, short_side=880, bits=14, kvp=80,
            noise=0.008, blur=0.5, edge_gain=0.7, equalisation=0.5, gamma=1.5, collimation=0.0),
    Scanner(name="Scanner B", model="Plate reader 2", station="ROOM2", department="Emergency", modality="CR",
            long_side=960, short_side=792, bits=12, kvp=73, is_monochrome1=True,
            noise=0.015, blur=0.8, edge_gain=0.35, equalisation=0.32, gamma=1.45, collimation=0.05),
    Scanner(name="Scanner C", model="Flat panel 3", station="ROOM3", department="Radiology", modality="DX",
            long_side=1000, short_side=900, bits=14, kvp=85,
            noise=0.010, blur=0.6, edge_gain=0.5, equalisation=0.42, gamma=1.7, collimation=0.03),
    Scanner(name="Scanner D", model="Plate reader 4", station="ROOM4", department="Outpatients",
            modality="CR", long_side=920, short_side=760, bits=12, kvp=77,
            noise=0.012, blur=0.7, edge_gain=0.9, equalisation=0.55, gamma=1.25, collimation=0.015),
)
# fmt: on
