resource "aws_s3_bucket" "LABEL" {
  bucket = "LABEL-bucket"

  lifecycle_rule {
    id      = "logs"
    enabled = true
    prefix  = "logs/"
    transition {
      days          = 30 * ROUND
      storage_class = "STANDARD_IA"
    }
    transition {
      days          = 120
      storage_class = "GLACIER"
    }
    expiration {
      days = 365
    }
  }
  lifecycle_rule {
    id      = "scratch"
    enabled = ROUND == 1
    prefix  = "tmp/"
    expiration {
      days = 7
    }
  }
}

resource "aws_s3_object" "LABEL" {
  bucket       = aws_s3_bucket.LABEL.bucket
  key          = "greeting.txt"
  content      = "round ROUND"
  content_type = "text/plain"
  metadata     = { written-by = "planbridge" } # moto drops a header with an underscore
  tags         = { written_by = "planbridge" }
}

resource "aws_vpc" "LABEL" {
  cidr_block = "10.0.0.0/16"
  tags       = { Name = "LABEL", round = "ROUND" }
}

resource "aws_subnet" "LABEL" {
  vpc_id            = aws_vpc.LABEL.id
  availability_zone = "us-east-1a"
  cidr_block        = "10.0.EDITION.0/24"
}

resource "aws_security_group" "LABEL" {
  name   = "LABEL-web"
  vpc_id = aws_vpc.LABEL.id

  dynamic "ingress" {
    for_each = ROUND == 1 ? [80, 443] : [8443, 443, 22]
    content {
      from_port   = ingress.value
      to_port     = ingress.value
      protocol    = "tcp"
      cidr_blocks = ["10.0.0.0/8"]
    }
  }
  egress {
    from_port   = 0
    to_port     = 0
    protocol    = "-1"
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_launch_template" "LABEL" {
  name                   = "LABEL-template"
  instance_type          = ROUND == 1 ? "t3.micro" : "t3.small"
  vpc_security_group_ids = [aws_security_group.LABEL.id]

  block_device_mappings {
    device_name = "/dev/sda1"
    ebs {
      volume_size = 20 * ROUND
      encrypted   = "true"
    }
  }
  monitoring {
    enabled = true
  }
  tag_specifications {
    resource_type = "instance"
    tags          = { Name = "web" }
  }
}

resource "aws_dynamodb_table" "LABEL" {
  name           = "LABEL-scores"
  hash_key       = "player"
  range_key      = "game"
  read_capacity  = 5 * ROUND
  write_capacity = 5

  attribute {
    name = "player"
    type = "S"
  }
  attribute {
    name = "game"
    type = "S"
  }
  global_secondary_index {
    name            = "by-game"
    hash_key        = "game"
    projection_type = "KEYS_ONLY"
    read_capacity   = 1
    write_capacity  = 1
  }
}

resource "aws_iam_role" "LABEL" {
  name               = "LABEL-role"
  description        = "round ROUND"
  assume_role_policy = <<-JSON
    {
      "Version": "2012-10-17",
      "Statement": [{"Effect": "Allow", "Action": ["sts:AssumeRole"], "Principal": {"Service": "ec2.amazonaws.com"}}]
    }
  JSON
}

resource "aws_iam_role_policy" "LABEL" {
  name   = "read"
  role   = aws_iam_role.LABEL.name
  policy = <<-JSON
    {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:GetObject", "Resource": "${aws_s3_bucket.LABEL.arn}/ROUND/*"}]}
  JSON
}

resource "aws_wafv2_rule_group" "LABEL" {
  name     = "LABEL-rules"
  scope    = "REGIONAL"
  capacity = 50

  rule {
    name     = "countries"
    priority = 1
    action {
      block {}
    }
    statement {
      and_statement {
        statement {
          geo_match_statement {
            country_codes = ROUND == 1 ? ["NL"] : ["NL", "BE"]
          }
        }
        statement {
          not_statement {
            statement {
              byte_match_statement {
                positional_constraint = "STARTS_WITH"
                search_string         = "/public"
                field_to_match {
                  uri_path {}
                }
                text_transformation {
                  priority = 0
                  type     = "LOWERCASE"
                }
              }
            }
          }
        }
      }
    }
    visibility_config {
      cloudwatch_metrics_enabled = false
      metric_name                = "countries"
      sampled_requests_enabled   = false
    }
  }
  visibility_config {
    cloudwatch_metrics_enabled = false
    metric_name                = "rules"
    sampled_requests_enabled   = false
  }
}

resource "aws_sns_topic" "LABEL" {
  name         = "LABEL-news"
  display_name = "round ROUND"
}

resource "aws_kms_key" "LABEL" {
  description             = "LABEL, round ROUND"
  deletion_window_in_days = 7
}

resource "aws_ssm_parameter" "LABEL" {
  name  = "/LABEL/password"
  type  = "SecureString"
  value = "open-sesame-ROUND"
}

resource "aws_secretsmanager_secret" "LABEL" {
  name                    = "LABEL-secret"
  description             = "round ROUND"
  recovery_window_in_days = 0
}

resource "aws_cloudwatch_log_group" "LABEL" {
  name              = "LABEL-logs"
  retention_in_days = 7 * ROUND
}

resource "aws_ecr_repository" "LABEL" {
  name = "LABEL-images"

  image_scanning_configuration {
    scan_on_push = ROUND == 2
  }
}

# This one is written with the framework.
resource "aws_vpc_security_group_ingress_rule" "LABEL" {
  security_group_id = aws_vpc.LABEL.default_security_group_id
  cidr_ipv4         = "10.1.0.0/16"
  ip_protocol       = "tcp"
  from_port         = 5000
  to_port           = 5000 + ROUND
}
