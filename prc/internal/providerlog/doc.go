// Package providerlog takes a provider's log lines to the bridge's log, however they are written:
// through tflog, through the standard log package, or on an executable's stderr.
//
// A tflog line keeps its level and its fields. A line of the log package has the level of its prefix, such as
// [WARN]. Anything else is debug, and so are the SDKs' remarks on their own work. Trace lines need TF_LOG=TRACE,
// and the SDKs' own loggers DEBUG or TRACE. Some SDKv2 executables write [INFO] lines and lines with no prefix
// alike, and both are then debug.
package providerlog
