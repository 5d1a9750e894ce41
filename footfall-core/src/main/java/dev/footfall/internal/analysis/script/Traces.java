package dev.footfall.internal.analysis.script;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.perfdata.TracingData;
import dev.footfall.internal.perfdata.tracepoint.TracePrinter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code trace} field of a recording's tracepoints. */
final class Traces {
  private static final Pattern UNKNOWN_FLAG = Pattern.compile(" ff_unknown_(\\w{1,32})=1\\b");

  private final String recording;
  private final Diagnostics diagnostics;
  private final Map<Long, TracePrinter> printers = new HashMap<>();

  Traces(PerfData data, Diagnostics diagnostics) {
    this.recording = data.name();
    this.diagnostics = diagnostics;
    Bytes section = data.features().section(Features.TRACING_DATA);
    try {
      if (section != null) {
        for (TracepointFormat format : TracingData.formats(section)) {
          printers.put(format.id(), new TracePrinter(format));
        }
      }
    } catch (MalformedException e) {
      diagnostics.damage(e.getMessage() + "; the tracepoints' fields are lost");
    }
  }

  String of(Sample sample, LongFunction<@Nullable String> kernel) {
    Event event = sample.event();
    TracePrinter printer = printers.get(event.attr().config());
    if (printer == null || sample.raw().size() == 0) {
      diagnostics.warn(recording + ": the fields of " + event.name() + " were not recorded");
      return "";
    }
    try {
      return withUnknowns(printer.print(sample.raw(), kernel));
    } catch (MalformedException _) {
      diagnostics.damage(
          recording + ": some samples of " + event.name() + " are too short for its fields");
      return "";
    }
  }

  /** The kernel writes 0 for a probe's argument that has no value, and footfall's flag says so. */
  private static String withUnknowns(String fields) {
    if (!fields.contains(" ff_unknown_")) {
      return fields;
    }
    String shown = fields;
    for (Matcher flag = UNKNOWN_FLAG.matcher(fields); flag.find(); ) {
      shown = shown.replaceFirst(" " + flag.group(1) + "=\\S*", " " + flag.group(1) + "=?");
    }
    return shown;
  }
}
