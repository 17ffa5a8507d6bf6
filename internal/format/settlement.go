package format

// Settlement is the format of settlements/.
var Settlement = headerFormat("settlement", "Why rota settle left gone findings open, between two runs.", "ST-", anyone,
	field("scope_id", scopeID, ""),
	field("target_version", text(120), "That of the scope's last run."),
	field("unsettled", unsettledFindings.Schema, "By fingerprint."),
)
