package dev.footfall.internal.analysis.trace;

import dev.footfall.internal.image.Mapping;
import dev.footfall.internal.pt.Erratum;
import dev.footfall.internal.pt.TraceConfig;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the user says about a processor trace, in addition to or in place of what it says itself.
 *
 * @param code later entries lie over earlier ones, and all over a recording's own mappings
 * @param errata null to go by the recording's processor
 * @param rates null to go by the recording
 * @param program an ELF file to use for a raw trace for which no other code is given
 */
public record TraceOptions(
    List<Code> code,
    @Nullable Set<Erratum> errata,
    TraceConfig.@Nullable Rates rates,
    List<TraceConfig.AddressRange> filters,
    @Nullable Path program) {
  public static final TraceOptions NONE = new TraceOptions(List.of(), null, null, List.of(), null);

  /** Some code, and where it ran. */
  public sealed interface Code {}

  /** An ELF file whose segments ran {@code bias} bytes above their link-time addresses. */
  public record Elf(Path file, long bias) implements Code {}

  /** A file that is all code. */
  public record Raw(Path file, long address) implements Code {}

  /** Code that appears at a time, in the trace's units, in one process or, for null, in all. */
  public record Dated(Mapping mapping, @Nullable Integer pid, long time) implements Code {}

  public TraceOptions orElse(@Nullable Path file) {
    return new TraceOptions(code, errata, rates, filters, file);
  }

  List<Code> codeOfRawTrace() {
    return code.isEmpty() && program != null ? List.of(new Elf(program, 0)) : code;
  }

  TraceConfig applyTo(TraceConfig recorded) {
    return new TraceConfig(
        errata != null ? errata : recorded.errata(),
        rates != null ? rates : recorded.rates(),
        filters.isEmpty() ? recorded.filters() : filters);
  }
}
