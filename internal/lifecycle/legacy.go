package lifecycle

// IsLegacy reports whether the plan is SDKv2's, which turns null into an empty value as it pleases.
func (p *Plan) IsLegacy() bool { return p.legacy }
