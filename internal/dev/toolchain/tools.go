package toolchain

import (
	"os"
	"path/filepath"
	"runtime"
)

// The versions of Pulumi and its YAML host are those that tools/ requires.
const (
	pulumiVersion     = "3.277.0"
	pulumiYAMLVersion = "1.36.0"
	terraformVersion  = "1.15.5"
	lintVersion       = "2.12.2"
	tofuVersion       = "1.11.5"
	vaultVersion      = "1.21.4"
	kubernetesVersion = "1.34.3"
	etcdVersion       = "3.4.16"
)

// Pulumi is the Pulumi CLI, with pulumi-language-yaml beside it.
var Pulumi = &Tool{
	name:       "pulumi",
	version:    pulumiVersion + "+yaml" + pulumiYAMLVersion,
	companions: []string{"pulumi-language-yaml"},
	fit:        atLeast(pulumiVersion, "version"),
	routes: []route{
		pulumiReleases("https://github.com/pulumi", runtime.GOOS, runtime.GOARCH),
		{how: "from source, which takes about 8 minutes on two cores", install: buildPulumi},
	},
	advice: "Install Pulumi " + pulumiVersion + " or later",
}

// Terraform is the Terraform CLI, recent enough to store resource identities.
var Terraform = &Tool{
	name:    "terraform",
	version: terraformVersion,
	fit:     atLeast("1.12.0", "version"),
	routes: []route{
		conda("terraform=" + terraformVersion),
		signedRelease("terraform", terraformVersion),
	},
	advice: "Install Terraform 1.12 or later",
}

// TerraformWithQuery is Terraform, recent enough for lists and actions.
var TerraformWithQuery = &Tool{
	name:    Terraform.name,
	version: Terraform.version,
	fit:     atLeast("1.14.0", "version"),
	routes:  Terraform.routes,
	advice:  "Install Terraform 1.14 or later",
}

// Tofu is the OpenTofu CLI, recent enough for write-only attributes.
var Tofu = &Tool{
	name:    "tofu",
	version: tofuVersion,
	fit:     atLeast("1.11.0", "version"),
	routes: []route{
		conda("opentofu=" + tofuVersion),
		goModule("github.com/opentofu/opentofu@v"+tofuVersion, "./cmd/tofu",
			"-ldflags=-X github.com/opentofu/opentofu/version.dev=no"),
	},
	advice: "Install OpenTofu 1.11 or later",
}

// Lint is golangci-lint.
var Lint = &Tool{
	name:    "golangci-lint",
	version: lintVersion,
	fit:     atLeast(lintVersion, "version"),
	routes: []route{
		conda("golangci-lint=" + lintVersion),
		goModule("github.com/golangci/golangci-lint/v2@v"+lintVersion, "./cmd/golangci-lint"),
	},
	advice: "Install golangci-lint " + lintVersion + " or later",
}

// PostgreSQL is the database server, with initdb and psql beside it.
var PostgreSQL = &Tool{
	name:         "postgres",
	version:      "18",
	companions:   []string{"initdb", "psql"},
	fit:          atLeast("14", "--version"),
	elsewhere:    packagedPostgreSQL,
	routes:       []route{conda("postgresql=18")},
	advice:       "Install PostgreSQL 14 or later (apt install postgresql, brew install postgresql@18) or micromamba",
	unprivileged: true,
}

// Node is Node.js, with npm beside it.
var Node = &Tool{
	name:       "node",
	version:    "22",
	companions: []string{"npm"},
	fit:        atLeast("22", "--version"),
	routes:     []route{conda("nodejs=22")},
	advice:     "Install Node.js 22 or later, or micromamba",
}

// Python is Python with what Pulumi's library and generated SDKs import. That library itself is in Pulumi's Go module.
var Python = &Tool{
	name:    "python3",
	version: "3.11",
	fit: atLeast("3.11", "-c",
		"import sys, grpc, google.protobuf, dill, semver, yaml, packaging, typing_extensions, opentelemetry.sdk; print(sys.version)"),
	routes: []route{conda("python=3.11", "grpcio", "protobuf<7", "dill", "semver", "pyyaml", "packaging", "typing_extensions",
		"opentelemetry-api", "opentelemetry-sdk")},
	advice: "Install Python 3.11 or later and run `pip install pulumi`, or install micromamba",
}

// Moto is a mock of the AWS API.
var Moto = &Tool{
	name:    "moto_server",
	version: "5.1",
	routes:  []route{conda("moto=5.1")},
	advice:  "Install moto (pipx install 'moto[server]') or micromamba",
}

// Vault is the Vault server.
var Vault = &Tool{
	name:    "vault",
	version: vaultVersion,
	fit:     atLeast(vaultVersion, "version"),
	routes:  []route{conda("vault=" + vaultVersion), signedRelease("vault", vaultVersion)},
	advice:  "Install Vault " + vaultVersion + " or later",
}

// Kubernetes is the Kubernetes API server, with kube-controller-manager beside it.
var Kubernetes = &Tool{
	name:       "kube-apiserver",
	version:    kubernetesVersion,
	companions: []string{"kube-controller-manager"},
	fit:        atLeast(kubernetesVersion, "--version"),
	routes:     []route{conda("kubernetes-server=" + kubernetesVersion)},
	advice:     "Install the Kubernetes " + kubernetesVersion + " server binaries, or micromamba",
}

// Etcd is the store behind the Kubernetes API server.
var Etcd = &Tool{
	name:    "etcd",
	version: etcdVersion,
	fit:     atLeast(etcdVersion, "--version"),
	routes:  []route{conda("etcd=" + etcdVersion)},
	advice:  "Install etcd " + etcdVersion + " or later, or micromamba",
}

// Unmodified provider executables.
var (
	PostgreSQLProvider = provider("cyrilgdn", "postgresql", "1.26.0")
	RandomProvider     = provider("hashicorp", "random", "3.9.0")
	TLSProvider        = provider("hashicorp", "tls", "4.3.0")
	AWSProvider        = provider("hashicorp", "aws", "6.46.0")
	VaultProvider      = provider("hashicorp", "vault", "5.9.0")
	KubernetesProvider = provider("hashicorp", "kubernetes", "3.1.0")
)

// provider looks on PATH only for the name that releases have, which holds the
// version: an executable cannot be asked for it.
func provider(namespace, name, version string) *Tool {
	executable := "terraform-provider-" + name
	fromConda := conda(executable + "=" + version)
	return &Tool{
		name:      executable,
		version:   version,
		fit:       namedForVersion(version),
		elsewhere: func() []string { return []string{executable + "_v" + version} },
		routes: []route{
			linkingProvider(executable, fromConda),
			linkingProvider(executable, registry(namespace+"/"+name, version)),
		},
		advice: "Put " + executable + "_v" + version + " on PATH",
	}
}

// packagedPostgreSQL lists the places where Debian, Red Hat and Homebrew keep the server.
func packagedPostgreSQL() []string {
	var found []string
	for _, pattern := range []string{
		"/usr/lib/postgresql/*", "/usr/pgsql-*", filepath.Join(os.Getenv("HOMEBREW_PREFIX"), "/opt/postgresql*"),
	} {
		matches, _ := filepath.Glob(filepath.Join(pattern, "bin", "postgres"))
		found = append(found, matches...)
	}
	return found
}
