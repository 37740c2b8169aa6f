// Package upstreamdocs makes a Pulumi package's docs from those of its Terraform provider.
//
// Gather reads the upstream's folder into one file, which keeps the upstream's own words and names. A Describer respells
// them whenever the schema is asked for, so that no override can leave a description pointing at nothing.
//
// # Pages
//
// A type's page is in resources, data-sources, ephemeral-resources or functions, or in the older r or d. It is the
// one that the DocsPage override names, or else the one with the type's name, with or without the provider's prefix
// and with hyphens or underscores. Failing that, it is one with that name in its title, which no other type has by
// its file name.
//
// The lists of arguments and attributes describe the fields. Where the upstream's schema describes one too, the
// longer text wins. The other sections describe the type. A package with no docs file keeps the words and names of
// the upstream's schema.
//
// # Text
//
//   - A name such as pet_dog or collar.0.tag_text becomes a reference, which the Registry and each SDK write their
//     own way. A single word stays, and so does a name in a list of values. A setting, or a name in a heading, is
//     in camelCase.
//   - depends_on, ignore_changes, prevent_destroy and timeouts become the resource options.
//   - A link to a type's page or to the index leads to the Pulumi Registry. One to a guide leads to Terraform's
//     registry, if the package has an Address. One from the root of Terraform's site gets the whole address. Any
//     other relative link keeps only its text.
//   - `terraform import` and an import block become `pulumi import`, and that section comes last.
//   - "Terraform" and its commands become Pulumi's, except before a version, a product's name or "state", where
//     that would make the sentence false.
//   - A note after ~>, -> or !> becomes a quote.
//   - "(Optional)", "(String)" and the like are dropped, since the schema says that itself.
//   - HTML other than links and styling, and Pulumi's own markup, become plain text.
package upstreamdocs
