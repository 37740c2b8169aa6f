// Package sdknames finds the names in a package that Pulumi's SDK generators cannot spell, and chooses others.
//
// Those are no defaults. A default depends on one type alone, and has been released. These depend on the whole
// package, so a lock has to record them.
//
// In the package pet, these get other names:
//
//	pet_dog_state or pet_dog_args, beside pet_dog           PetDogState, PetDogArgs
//	the data source pet_dog_output, beside pet_dog          getPetDogOutput
//	pet_outputs, pet_error, the function delete             PetOutputs, PetError, petDelete
//	the block args in the block toy                         DogToyArgs2
//	the fields 2fa_method, 32x32, _size                     twoFaMethod, field32x32, size
//	to_string, a resource's exists, the setting default     toStringValue, existsValue, defaultValue
//
// A type also keeps its first word, unless that is the package's Name, its Prefix or that of most types. So
// cat_house and dog_house are CatHouse and DogHouse, where the defaults are House and House2.
//
// A name that may have been released stays: every name in a package with no lock, and every name that a lock, an
// override or saved parameters hold. The rules are those of the Go, TypeScript and Python generators in Pulumi
// 3.277.0, and what stops the Java one. tools/sdktest compiles the first three. The C# and Java SDKs are generated
// in tests, but not compiled.
package sdknames
