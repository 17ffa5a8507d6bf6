package permalink

// What a site has only if its workspace proves its checks.
const (
	Standards     = "standards.html"
	Features      = "features.html"
	FeaturesBadge = "badges/features"
)
