// This is a module of its own, to keep Kubernetes out of ssx's dependencies.
package kubernetes

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	batch "k8s.io/api/batch/v1"
	core "k8s.io/api/core/v1"
	"sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
)

// decodeStrictly fails on a key that Kubernetes does not know, even one that is only in the wrong case.
func decodeStrictly(t *testing.T, document string, into any) {
	t.Helper()
	text, err := yaml.YAMLToJSONStrict([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	unknown, err := json.UnmarshalStrict(text, into)
	if err != nil || unknown != nil {
		t.Fatal(unknown, err)
	}
}

func TestManifestsFitTheAPI(t *testing.T) {
	data, err := os.ReadFile("watch.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var claim core.PersistentVolumeClaim
	var cron batch.CronJob
	documents := strings.Split(string(data), "---\n")
	if len(documents) != 2 {
		t.Fatalf("watch.yaml has %d documents, not a claim and a cron job", len(documents))
	}
	decodeStrictly(t, documents[0], &claim)
	decodeStrictly(t, documents[1], &cron)

	job := cron.Spec.JobTemplate.Spec
	pod := job.Template.Spec
	shard := fmt.Sprint("--shard=$(SHARD)/", *job.Completions)
	if *job.CompletionMode != batch.IndexedCompletion || !slices.Contains(pod.Containers[0].Args, shard) {
		t.Error("the jobs do not cover the shards")
	}
	if pod.Volumes[0].PersistentVolumeClaim.ClaimName != claim.Name {
		t.Error("the state is not kept")
	}
}
