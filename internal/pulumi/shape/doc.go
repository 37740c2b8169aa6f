// Package shape decides, once for each type, how Terraform's schema looks in Pulumi: tokens, property
// names, flattening and secrecy.
//
// These are the defaults. An override wins over the lock, and the lock wins over them. The examples are for the
// package pet, and docs/overrides.md has the common cases.
//
// # Tokens
//
// The resource pet_3d_bone is ThreeDBone, and pet_provider is PetProvider. Tokens that differ only in case count as
// one. Of the types that want it, the first gets it, in the order resources, data sources, ephemeral resources,
// functions, and then by the alphabet. The others get 2, 3 and so on after their name.
//
// # Properties
//
// A list or a set gets a plural name, unless a sibling has that name. The SDK's timeouts block is hidden in a
// resource. In a data source it is an argument, but if it would be the only one, that takes an override of the
// field, even an empty one, since it changes the function's signature. SDKv2 shows it to a data source's code only
// in GetRawConfig, as under Terraform.
//
// Where Pulumi has taken a name, the field gets the first of these that is free. On the resource pet_dog:
//
//	id, if programs can set it, it is secret or no string,
//	or IDFrom names other attributes                        dogId, petDogId, resourceId, petId
//	urn                                                     petUrn
//	replace_unready, with a ReplaceUnready override         petReplaceUnready
//	one that starts with __, such as __meta                 petMeta
//	the provider settings id, urn, pulumi and version       petId, petUrn, petPulumi, petVersion
//	pulumi, anywhere else                                   pulumiInfo
//	"a b" and "1", at any depth                             aB, field1
//
// The fields of an object choose in this order, and by the alphabet within each group: those with a Name override,
// those in the lock, those that only change case, and then plurals and those above. A field whose choices are all
// taken keeps its Terraform name, with underscores added until it is free. So a1 and a_1 stay as they are. Names
// that differ only in case both stay, and Pulumi warns of them when it generates an SDK.
//
// # Object types
//
// A block's type is named for its resource and its path, in the singular. Within one resource or function, blocks
// with the same name and the same fields share the type of the shallowest, which keeps deep schemas small. A type
// whose name is taken gets a number after it. Package sdknames changes the names that would break an SDK.
//
// # Settings that are secret
//
// Terraform neither prints nor stores a provider's settings, so many providers do not flag their credentials.
// Pulumi does both. So a setting is secret, at any depth, if it is Sensitive, or if it holds text and its name ends
// like a credential's:
//
//	secret      token, aws_session_token, jwt, password, passphrase, client_secret, secret_id, credentials,
//	            client_key, api_key, private_key_pem, and key beside a certificate
//	not secret  token_name, token_url, the boolean skip_child_token, password_file, client_id,
//	            aws_shared_credentials_file, key_file, public_key, client_certificate
//
// The rule reads names only, so it also hides a setting that takes either a key or its path. A stack that stores
// such a setting in the clear hides it in its next update, which replaces nothing. A lock does not count that as a
// change.
package shape
