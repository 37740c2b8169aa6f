# This runs ahead of a page's commands. It takes planbridge from $CHECKOUT, where go would download it.
PATH=$GOPATH/bin:$PATH
planbridge=github.com/planbridge/planbridge

go() (
	set +x
	export HTTPS_PROXY="$OWN_HTTPS_PROXY" HTTP_PROXY="$OWN_HTTP_PROXY" NO_PROXY="$OWN_NO_PROXY"
	case "$*" in
	"install $planbridge/"*@latest)
		bin=${GOBIN:-$GOPATH/bin}
		mkdir -p "$bin"
		cp "$BUILT/$(basename "$2" @latest)" "$bin"
		;;
	"get $planbridge/"*)
		test -d "$CHECKOUT${2#"$planbridge"}"
		command go mod edit -require="$planbridge@v0.0.0" -replace="$planbridge=$CHECKOUT"
		shift 2
		command go get "$@"
		;;
	*) command go "$@" ;;
	esac
)

set -x
