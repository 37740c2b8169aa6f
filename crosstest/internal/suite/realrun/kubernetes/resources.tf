# The cluster has no nodes, so nothing waits for a pod.

resource "kubernetes_namespace_v1" "LABEL" {
  metadata {
    name   = "LABEL"
    labels = { round = "ROUND" }
  }
}

resource "kubernetes_manifest" "LABEL_definition" {
  manifest = {
    apiVersion = "apiextensions.k8s.io/v1"
    kind       = "CustomResourceDefinition"
    metadata   = { name = "widgets.LABEL.example.test" }
    spec = {
      group = "LABEL.example.test"
      scope = "Cluster"
      names = { plural = "widgets", kind = "Widget" }
      versions = [{
        name    = "v1"
        served  = true
        storage = true
        schema = { openAPIV3Schema = {
          type        = "object"
          description = "round ROUND"
          properties = { spec = {
            type = "object"
            properties = {
              size     = { type = "integer", minimum = 1 }
              colours  = { type = "array", items = { type = "string" } }
              settings = { type = "string" }
              port     = { "x-kubernetes-int-or-string" = true }
              extra    = { type = "object", "x-kubernetes-preserve-unknown-fields" = true }
            }
          } }
        } }
      }]
    }
  }
}

resource "kubernetes_manifest" "LABEL_widget" {
  manifest = {
    apiVersion = "${kubernetes_manifest.LABEL_definition.manifest.spec.group}/v1"
    kind       = kubernetes_manifest.LABEL_definition.manifest.spec.names.kind
    metadata   = { name = "widget-EDITION" }
    spec = {
      size     = 2 * ROUND
      colours  = [for i in range(ROUND) : "colour-${i}"]
      settings = kubernetes_config_map_v1.LABEL.metadata[0].name
      port     = "http"
      extra    = { depth = { list = [1, "two", { three = true }] } }
    }
  }
  field_manager {
    force_conflicts = true
  }
}

# The next edition has another name, which those that refer to it take in place.
resource "kubernetes_config_map_v1" "LABEL" {
  metadata {
    name      = "settings-EDITION"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  data        = { "app.conf" = "round = ROUND\n", LOG_LEVEL = "info" }
  binary_data = { blob = "AAEC" }
}

# The next edition has the same name, so Terraform keeps the job that refers to it.
resource "kubernetes_secret_v1" "LABEL" {
  metadata {
    name      = "credentials"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  type = "example.test/edition-EDITION"
  data = { password = "open-sesame-ROUND" }
}

resource "kubernetes_secret_v1" "LABEL_write_only" {
  metadata {
    name      = "write-only"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
  }
  data_wo          = { password = "open-sesame-ROUND" }
  data_wo_revision = ROUND
}

resource "kubernetes_service_account_v1" "LABEL" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  image_pull_secret {
    name = kubernetes_secret_v1.LABEL.metadata[0].name
  }
}

# A binding cannot change its role, so Terraform replaces it with this.
resource "kubernetes_role_v1" "LABEL" {
  metadata {
    name      = "reader-EDITION"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  rule {
    api_groups     = [""]
    resources      = ["configmaps"]
    resource_names = [kubernetes_config_map_v1.LABEL.metadata[0].name]
    verbs          = ROUND == 1 ? ["get"] : ["get", "watch"]
  }
}

resource "kubernetes_role_binding_v1" "LABEL" {
  metadata {
    name      = "readers"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "Role"
    name      = kubernetes_role_v1.LABEL.metadata[0].name
  }
  subject {
    kind      = "ServiceAccount"
    name      = kubernetes_service_account_v1.LABEL.metadata[0].name
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
  }
}

resource "kubernetes_cluster_role_v1" "LABEL" {
  metadata {
    name   = "LABEL-viewer"
    labels = { round = "ROUND" }
  }
  rule {
    api_groups = [""]
    resources  = ["nodes"]
    verbs      = ["get", "list"]
  }
}

resource "kubernetes_cluster_role_binding_v1" "LABEL" {
  metadata {
    name   = "LABEL-viewers"
    labels = { round = "ROUND" }
  }
  role_ref {
    api_group = "rbac.authorization.k8s.io"
    kind      = "ClusterRole"
    name      = kubernetes_cluster_role_v1.LABEL.metadata[0].name
  }
  dynamic "subject" {
    for_each = range(ROUND)
    content {
      api_group = "rbac.authorization.k8s.io"
      kind      = "Group"
      name      = "team-${subject.value}"
    }
  }
}

# The next edition has the same name, so Terraform keeps the claim and the volume.
resource "kubernetes_storage_class_v1" "LABEL" {
  metadata {
    name   = "LABEL-disks"
    labels = { round = "ROUND" }
  }
  storage_provisioner = kubernetes_csi_driver_v1.LABEL.metadata[0].name
  parameters          = { edition = "EDITION" }
}

resource "kubernetes_csi_driver_v1" "LABEL" {
  metadata {
    name   = "LABEL.example.test"
    labels = { round = "ROUND" }
  }
  spec {
    attach_required        = false
    volume_lifecycle_modes = ["Persistent"]
  }
}

resource "kubernetes_persistent_volume_v1" "LABEL" {
  metadata {
    name   = "LABEL-volume"
    labels = { round = "ROUND" }
  }
  spec {
    capacity           = { storage = "ROUNDGi" }
    access_modes       = ["ReadWriteOnce"]
    storage_class_name = kubernetes_storage_class_v1.LABEL.metadata[0].name
    persistent_volume_source {
      csi {
        driver        = kubernetes_csi_driver_v1.LABEL.metadata[0].name
        volume_handle = "disk-1"
      }
    }
  }
}

resource "kubernetes_persistent_volume_claim_v1" "LABEL" {
  metadata {
    name      = "data"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  wait_until_bound = false
  spec {
    access_modes       = ["ReadWriteMany"]
    storage_class_name = kubernetes_storage_class_v1.LABEL.metadata[0].name
    resources {
      requests = { storage = "5Gi" }
    }
  }
}

resource "kubernetes_priority_class_v1" "LABEL" {
  metadata {
    name   = "LABEL-urgent"
    labels = { round = "ROUND" }
  }
  value       = 1000 * EDITION
  description = "round ROUND"
}

resource "kubernetes_runtime_class_v1" "LABEL" {
  metadata {
    name   = "LABEL-sandbox"
    labels = { round = "ROUND" }
  }
  handler = "sandbox"
}

resource "kubernetes_deployment_v1" "LABEL" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  wait_for_rollout = false
  spec {
    replicas = 2
    selector {
      match_labels = { app = "web" }
    }
    template {
      metadata {
        labels = { app = "web" }
      }
      spec {
        service_account_name = kubernetes_service_account_v1.LABEL.metadata[0].name
        priority_class_name  = kubernetes_priority_class_v1.LABEL.metadata[0].name
        volume {
          name = "data"
          persistent_volume_claim {
            claim_name = kubernetes_persistent_volume_claim_v1.LABEL.metadata[0].name
          }
        }
        container {
          name  = "main"
          image = "images.example.test/web:ROUND"
          port {
            container_port = 8080
          }
          env_from {
            config_map_ref {
              name = kubernetes_config_map_v1.LABEL.metadata[0].name
            }
          }
          env {
            name = "PASSWORD"
            value_from {
              secret_key_ref {
                name = kubernetes_secret_v1.LABEL.metadata[0].name
                key  = "password"
              }
            }
          }
          resources {
            limits = { cpu = "0.5", memory = "${128 * ROUND}Mi" }
          }
        }
      }
    }
  }
}

resource "kubernetes_service_v1" "LABEL" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  spec {
    selector   = kubernetes_deployment_v1.LABEL.spec[0].selector[0].match_labels
    cluster_ip = "None"
    port {
      port        = 80 * ROUND
      target_port = 8080
    }
  }
}

resource "kubernetes_stateful_set_v1" "LABEL" {
  metadata {
    name      = "database"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  wait_for_rollout = false
  spec {
    replicas     = ROUND
    service_name = kubernetes_service_v1.LABEL.metadata[0].name
    selector {
      match_labels = { app = "database" }
    }
    template {
      metadata {
        labels = { app = "database" }
      }
      spec {
        container {
          name  = "main"
          image = "images.example.test/database:ROUND"
        }
      }
    }
    volume_claim_template {
      metadata {
        name = "data"
      }
      spec {
        access_modes       = ["ReadWriteOnce"]
        storage_class_name = kubernetes_storage_class_v1.LABEL.metadata[0].name
        resources {
          requests = { storage = "1Gi" }
        }
      }
    }
  }
}

resource "kubernetes_daemon_set_v1" "LABEL" {
  metadata {
    name      = "agent"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  wait_for_rollout = false
  spec {
    selector {
      match_labels = { app = "agent" }
    }
    template {
      metadata {
        labels = { app = "agent" }
      }
      spec {
        runtime_class_name = kubernetes_runtime_class_v1.LABEL.metadata[0].name
        container {
          name  = "main"
          image = "images.example.test/agent:ROUND"
        }
      }
    }
  }
}

resource "kubernetes_job_v1" "LABEL" {
  metadata {
    name      = "migrate"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  wait_for_completion = false
  spec {
    template {
      metadata {
        labels = { app = "migrate" }
      }
      spec {
        restart_policy = "Never"
        container {
          name  = "main"
          image = "images.example.test/migrate:1"
          env_from {
            secret_ref {
              name = kubernetes_secret_v1.LABEL.metadata[0].name
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_cron_job_v1" "LABEL" {
  metadata {
    name      = "report"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  spec {
    schedule = "0 ROUND * * *"
    job_template {
      metadata {}
      spec {
        template {
          metadata {
            labels = { app = "report" }
          }
          spec {
            restart_policy = "Never"
            container {
              name  = "main"
              image = "images.example.test/report:1"
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_horizontal_pod_autoscaler_v2" "LABEL" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  spec {
    max_replicas = 5 * ROUND
    scale_target_ref {
      api_version = "apps/v1"
      kind        = "Deployment"
      name        = kubernetes_deployment_v1.LABEL.metadata[0].name
    }
    metric {
      type = "Resource"
      resource {
        name = "cpu"
        target {
          type                = "Utilization"
          average_utilization = 70
        }
      }
    }
  }
}

resource "kubernetes_pod_disruption_budget_v1" "LABEL" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  spec {
    max_unavailable = "EDITION0%"
    selector {
      match_labels = { app = "web" }
    }
  }
}

resource "kubernetes_ingress_class_v1" "LABEL" {
  metadata {
    name   = "LABEL-public"
    labels = { round = "ROUND" }
  }
  spec {
    controller = "example.test/ingress"
  }
}

resource "kubernetes_ingress_v1" "LABEL" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  spec {
    ingress_class_name = kubernetes_ingress_class_v1.LABEL.metadata[0].name
    rule {
      host = "www.example.test"
      http {
        path {
          path      = "/"
          path_type = "Prefix"
          backend {
            service {
              name = kubernetes_service_v1.LABEL.metadata[0].name
              port {
                number = kubernetes_service_v1.LABEL.spec[0].port[0].port
              }
            }
          }
        }
      }
    }
  }
}

resource "kubernetes_network_policy_v1" "LABEL" {
  metadata {
    name      = "web"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  spec {
    policy_types = ["Ingress"]
    pod_selector {}
    ingress {
      ports {
        port     = 8000 + ROUND
        protocol = "TCP"
      }
      from {
        namespace_selector {
          match_labels = { "kubernetes.io/metadata.name" = kubernetes_namespace_v1.LABEL.metadata[0].name }
        }
      }
    }
  }
}

resource "kubernetes_limit_range_v1" "LABEL" {
  metadata {
    name      = "defaults"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  spec {
    limit {
      type            = "Container"
      default         = { cpu = "ROUND00m" }
      default_request = { cpu = "50m" }
    }
  }
}

resource "kubernetes_endpoints_v1" "LABEL" {
  metadata {
    name      = "legacy"
    namespace = kubernetes_namespace_v1.LABEL.metadata[0].name
    labels    = { round = "ROUND" }
  }
  subset {
    dynamic "address" {
      for_each = range(ROUND)
      content {
        ip = "192.0.2.${address.value + 1}"
      }
    }
    port {
      port = 5432
    }
  }
}

# Replacing a namespace takes what is in it, under Terraform too.
resource "kubernetes_namespace_v1" "LABEL_scratch" {
  metadata {
    name = "LABEL-scratch-EDITION"
  }
}

resource "kubernetes_resource_quota_v1" "LABEL" {
  metadata {
    name      = "pods"
    namespace = kubernetes_namespace_v1.LABEL_scratch.metadata[0].name
    labels    = { round = "ROUND" }
  }
  spec {
    hard = { pods = 10 * ROUND }
  }
}

resource "kubernetes_labels" "LABEL" {
  api_version   = "v1"
  kind          = "Namespace"
  field_manager = "LABEL"
  labels        = { "example.test/LABEL" = "round-ROUND" }
  metadata {
    name = "default"
  }
}
