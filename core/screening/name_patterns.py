"""The words that lead up to a name, and those that it is made of. The first three are verbose patterns."""

ROLE = r"""(?:radiologist|radiographer|technologist|technician|resident|registrar|attending|consultant
    |physician|referrer|clinician|radioloog|laborant|aanvrager|arts|aios|supervisor|radiolog(?:e|in)
    |befunder|zuweiser|arzt|pati[eë]nt(?:in|naam|enname)?|name|surname|(?:achter|voor)?naam
    |(?:vor|nach)name|signature|unterschrift|cc)"""
SIGN_OFF = rf"""(?i:
      (?:signed|reported|dictated|verified|authori[sz]ed|approved|reviewed|read|interpreted|transcribed
        |requested|referred|finali[sz]ed|seen|checked)(?:\ off)?\ by
    | signed | (?:discussed\ with|(?:communicated|phoned|called)\ to|d/w)
    | (?:geautoriseerd|verslagen|gedicteerd|ondertekend|beoordeeld|gezien|aangevraagd|gesuperviseerd)\ door
    | (?:besproken|overlegd?)\ met | door(?:gebeld|gegeven)\ aan | i\.o\.m\.
    | (?:befundet|freigegeben|diktiert|validiert|signiert)\ (?:von|durch) | gez\.
    | (?:rücksprache|besprochen)\ mit | {ROLE}(?=\ ?:))"""
GREETING = r"(?i:regards|sincerely|faithfully|groet(?:en)?|hoogachtend|gr(?:ü|ue)(?:ß|ss)en?|mfg|mvg)"
WORD = r"[^\W\d_]++(?:['\u2019-][^\W\d_]++)*+"
BEFORE_A_DEGREE = (
    r"(?=,? (?:M\.?D|FRCR|MBBS|MBChB|PhD)\b|, (?i:radiologist|radioloog|radiologe|radiologin|consultant)\b)"
)
PARTICLES = r"(?:(?i:van|von|vom|de[nr]?|te[nr]?|zu|el|al|la|le|di|da|'t|v\.d\.|v\.) ){0,3}"
