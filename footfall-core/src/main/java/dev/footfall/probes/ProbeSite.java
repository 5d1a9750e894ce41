package dev.footfall.probes;

/**
 * One instruction of a probe.
 *
 * @param probe the probe's name
 * @param function the demangled name of the function, or else a description of the place
 * @param address the link-time address, as objdump shows it
 * @param fileOffset where the instruction lies in the binary
 */
public record ProbeSite(String probe, String function, long address, long fileOffset) {}
