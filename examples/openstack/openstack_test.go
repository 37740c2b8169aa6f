package openstack_test

import (
	"fmt"
	"os/exec"
	"regexp"
	"testing"

	"github.com/planbridge/planbridge/internal/dev/clitest"
)

func plugin(t *testing.T) string { return clitest.Build(t, "./pulumi-resource-openstack") }

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return string(out)
}

func TestTheLockIsCurrent(t *testing.T) {
	t.Parallel()
	if out := run(t, plugin(t), "lock", "--check"); out != "Nothing breaks.\n" {
		t.Error(out)
	}
}

const networkType = "openstack:networking/networkV2:NetworkV2"

func program(properties string) string {
	return fmt.Sprintf("resources:\n  lan: {type: %q, properties: {%s}}\n", networkType, properties)
}

func TestANetworkGoesThroughItsLifecycle(t *testing.T) {
	t.Parallel()
	cloud, stack := newCloud(t), clitest.New(t)
	stack.Install("openstack", "1.0.0", plugin(t))
	stack.Env = []string{"OS_CLOUD=", "OS_TOKEN=", "OS_AUTH_TOKEN=", "OS_REGION_NAME=here", "OS_AUTH_URL=" + cloud.URL + "/v3",
		"OS_USERNAME=demo", "OS_USER_DOMAIN_NAME=Default", "OS_PASSWORD=" + password}
	stack.KeepSecret(password, sessionToken)
	lan := func(operations string) map[string]string { return map[string]string{"lan": operations} }

	t.Log("a preview makes nothing, and up makes a network with a generated name")
	stack.WriteProgram(program("description: first, tags: [b, a]"))
	stack.WantChanges(stack.Run("preview"), lan("create"))
	stack.WantChanges(stack.Run("up", "--skip-preview"), lan("create"))
	name := fmt.Sprint(cloud.only(t)["name"])
	if mtu := stack.State().Resources["lan"].Outputs["mtu"]; !regexp.MustCompile(`^lan-\w{7}$`).MatchString(name) || mtu != 1500.0 {
		t.Errorf("the name is %q and the MTU %v", name, mtu)
	}

	t.Log("an update keeps the name")
	const updated = "description: second, mtu: 9000, tags: [a, c]"
	stack.WantChanges(stack.Up(program(updated)), lan("update"))
	if got := cloud.only(t); got["name"] != name || got["mtu"] != 9000.0 || fmt.Sprint(got["tags"]) != "[a c]" {
		t.Errorf("the network is %v", got)
	}

	t.Log("a refresh finds drift, and up undoes it")
	cloud.only(t)["description"] = "edited"
	stack.WantChanges(stack.Run("refresh", "--skip-preview"), lan("update"))
	stack.WantChanges(stack.Run("up", "--skip-preview"), lan("update"))
	if got := cloud.only(t); got["description"] != "second" {
		t.Errorf("the network is %v", got)
	}

	t.Log("a replacement gets a new name, so it creates first")
	stack.WantChanges(stack.Up(program(updated+", transparentVlan: true")), lan(clitest.CreateFirst))
	replaced := cloud.only(t)
	if replaced["name"] == name {
		t.Errorf("the network is %v", replaced)
	}

	t.Log("once forgotten, it is found by the data source and imported with no change")
	stack.Run("state", "delete", string(stack.State().Resources["lan"].URN))
	stack.WantChanges(stack.Up(fmt.Sprintf(`
variables:
  found: {fn::invoke: {function: "openstack:networking/getNetworkV2:getNetworkV2", arguments: {name: %[2]s}}}
resources:
  lan: {type: %[1]q, properties: {name: %[2]s, description: "${found.description}"}, options: {import: %[3]s}}
`, networkType, replaced["name"], replaced["id"])), lan("import"))

	t.Log("destroy deletes it")
	stack.WantChanges(stack.Run("destroy", "--skip-preview"), lan("delete"))
	if len(cloud.networks) != 0 {
		t.Errorf("the cloud still has %v", cloud.networks)
	}
}
