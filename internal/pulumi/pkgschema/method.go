package pkgschema

const terraformConfig = "terraformConfig"

// TerraformConfigToken names the provider's method that returns its settings in Terraform's spelling.
func TerraformConfigToken(pkg string) string {
	return "pulumi:providers:" + pkg + "/" + terraformConfig
}

// withTerraformConfig gives a provider that method, unless a setting has its name.
func withTerraformConfig(pkg string, provider resourceSpec) resourceSpec {
	if provider.InputProperties[terraformConfig] == nil {
		provider.Methods = map[string]string{terraformConfig: TerraformConfigToken(pkg)}
	}
	return provider
}

var terraformConfigSpec = functionSpec{
	Description: "Returns the provider's settings in Terraform's spelling, each as a secret, for the provider of a Terraform module.",
	Inputs: &objectSpec{
		Type: "object", Required: []string{"__self__"},
		// Generators go by the name alone. The CLI would respell "#/provider" for them, and then warn users of its own spelling.
		Properties: properties{"__self__": {typeSpec: typeSpec{Ref: "pulumi.json#/Any"}}},
	},
	Outputs: &objectSpec{
		Type: "object", Required: []string{"result"},
		Properties: properties{"result": {typeSpec: typeSpec{Type: "object", AdditionalProperties: &typeSpec{Ref: "pulumi.json#/Any"}}}},
	},
}
