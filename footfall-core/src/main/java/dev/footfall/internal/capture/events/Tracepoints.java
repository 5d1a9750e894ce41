package dev.footfall.internal.capture.events;

import dev.footfall.FootfallException;
import dev.footfall.internal.linux.Host;
import dev.footfall.internal.linux.TracingFiles;
import dev.footfall.internal.perfdata.AttrBuilder;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.SampleField;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.perfdata.TracingData;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kernel's tracepoints as events, named {@code GROUP:NAME} with perhaps modifiers. */
public final class Tracepoints {
  private static final Pattern NAME =
      Pattern.compile("([\\w-]+):(?![ukpP]*(?::|$))([\\w-]+)(?::([ukpP]+))?");
  private static final String HEADER = "events/header_page";

  private Tracepoints() {}

  /** Null if the text is not spelt as a tracepoint is. */
  static EventSyntax.@Nullable Parsed parse(String text) {
    Matcher name = NAME.matcher(text);
    if (!name.matches()) {
      return null;
    }
    try (TracingFiles files = open(text)) {
      if (!Files.exists(files.resolve(formatFile(name)))) {
        throw new FootfallException(
            "unknown event '" + text + "'; tracefs's available_events lists the tracepoints");
      }
      long id = TracepointFormat.parse(files.read(formatFile(name))).id();
      return new EventSyntax.Parsed(
          new AttrBuilder(EventAttr.TYPE_TRACEPOINT, id).samples(SampleField.RAW),
          name.group(3) == null ? "" : name.group(3));
    }
  }

  /** What a recording needs for the fields of its tracepoints to be read. Null if it has none. */
  public static byte @Nullable [] describe(List<SampledEvent> events) {
    List<SampledEvent> tracepoints = new ArrayList<>(events);
    tracepoints.removeIf(event -> event.attr().toAttr().type() != EventAttr.TYPE_TRACEPOINT);
    if (tracepoints.isEmpty()) {
      return null;
    }
    try (TracingFiles files = open(tracepoints.getFirst().name())) {
      Map<String, List<String>> formats = new LinkedHashMap<>();
      for (SampledEvent event : tracepoints) {
        Matcher name = NAME.matcher(event.name());
        if (name.matches()) {
          formats
              .computeIfAbsent(name.group(1), _ -> new ArrayList<>())
              .add(files.read(formatFile(name)));
        }
      }
      return TracingData.encode(
          Host.pageSize(), files.read(HEADER), files.read("events/header_event"), formats);
    }
  }

  private static String formatFile(Matcher name) {
    return "events/" + name.group(1) + "/" + name.group(2) + "/format";
  }

  private static TracingFiles open(String event) {
    return TracingFiles.open(
        root -> Files.isReadable(root.resolve(HEADER)),
        event + ": a tracepoint needs the right to read tracefs; use sudo");
  }
}
