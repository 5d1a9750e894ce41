package dev.footfall.internal.export.stacks;

import static dev.footfall.internal.model.stacks.PprofFields.COMMENT;
import static dev.footfall.internal.model.stacks.PprofFields.DEFAULT_SAMPLE_TYPE;
import static dev.footfall.internal.model.stacks.PprofFields.DURATION_NANOS;
import static dev.footfall.internal.model.stacks.PprofFields.FUNCTION;
import static dev.footfall.internal.model.stacks.PprofFields.LOCATION;
import static dev.footfall.internal.model.stacks.PprofFields.MAPPING;
import static dev.footfall.internal.model.stacks.PprofFields.PERIOD;
import static dev.footfall.internal.model.stacks.PprofFields.PERIOD_TYPE;
import static dev.footfall.internal.model.stacks.PprofFields.SAMPLE;
import static dev.footfall.internal.model.stacks.PprofFields.SAMPLE_TYPE;
import static dev.footfall.internal.model.stacks.PprofFields.STRING_TABLE;
import static dev.footfall.internal.model.stacks.PprofFields.TIME_NANOS;

import dev.footfall.internal.export.encoding.Protobuf;
import dev.footfall.internal.model.Cgroups;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.report.StackReport;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.tables.Interner;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes pprof's gzipped {@code profile.proto}, fully symbolized. Its ids count from 1. */
public final class PprofWriter {
  private static final int FLUSH_SIZE = 1 << 16;

  private record Function(String name, String symbol, String file, int startLine) {}

  /** The event that is shown first. */
  private final StackProfile profile;

  private final Interner<Location> locations = new Interner<>();
  private final OutputStream out;
  private final Protobuf message = new Protobuf();
  private final Interner<String> strings = new Interner<>();
  private final Map<String, String> containers = new HashMap<>();
  private final Interner<Function> functions = new Interner<>();
  private final Interner<CodeFile> files = new Interner<>();

  private PprofWriter(StackProfile profile, OutputStream out) {
    this.profile = profile;
    this.out = out;
    strings.intern("");
  }

  public static void write(StackReport report, OutputStream out) throws IOException {
    GZIPOutputStream gzip = new GZIPOutputStream(out, FLUSH_SIZE);
    new PprofWriter(report.profile(), gzip).writeAll(report);
    gzip.finish();
  }

  private void writeAll(StackReport report) throws IOException {
    Protobuf metric = valueType(profile.metric().event(), profile.metric().unit());
    add(SAMPLE_TYPE, valueType("samples", Metric.COUNT));
    for (StackProfile each : report.profiles()) {
      add(SAMPLE_TYPE, valueType(each.metric().event(), each.metric().unit()));
    }
    if (report.profiles().size() > 1) {
      message.varint(DEFAULT_SAMPLE_TYPE, strings.intern(profile.metric().event()));
    }
    add(PERIOD_TYPE, metric);
    message.varint(PERIOD, profile.totalWeight() / Math.max(1, profile.totalSamples()));
    message.varint(TIME_NANOS, profile.origin().start());
    message.varint(DURATION_NANOS, profile.origin().duration());
    CodeFile main = mainBinary(profile.origin().programs());
    if (main != null) {
      files.intern(main);
    }
    for (StackProfile each : report.profiles()) {
      int[] numbers = each.locations().stream().mapToInt(locations::intern).toArray();
      for (int stack = 0; stack < each.stackCount(); stack++) {
        add(SAMPLE, sample(each, stack, numbers, report.profiles()));
      }
    }
    List<Location> all = locations.values();
    for (int i = 0; i < all.size(); i++) {
      add(LOCATION, location(i + 1, all.get(i)));
    }
    for (int i = 0; i < files.values().size(); i++) {
      add(MAPPING, mapping(i + 1, files.values().get(i)));
    }
    for (int i = 0; i < functions.values().size(); i++) {
      add(FUNCTION, function(i + 1, functions.values().get(i)));
    }
    report.remarks().forEach(remark -> message.varint(COMMENT, strings.intern(remark)));
    strings.values().forEach(text -> message.string(STRING_TABLE, text));
    message.drainTo(out);
  }

  /**
   * The format wants it as the first mapping. It is the program that is in the most samples, and
   * not a shell that started it. Where the input names no programs, a file's name must tell.
   */
  private @Nullable CodeFile mainBinary(List<CodeFile> programs) {
    Set<String> paths = programs.stream().map(CodeFile::path).collect(Collectors.toSet());
    List<Location> locations = profile.locations();
    boolean[] inProgram = new boolean[locations.size()];
    for (int i = 0; i < inProgram.length; i++) {
      CodeFile file = locations.get(i).file();
      inProgram[i] =
          paths.isEmpty()
              ? file.kind() == CodeKind.NATIVE
                  && !file.path().startsWith("[")
                  && !file.isNamedAsLibrary()
              : paths.contains(file.path());
    }
    Map<CodeFile, Long> samples = new LinkedHashMap<>();
    for (int stack = 0; stack < profile.stackCount(); stack++) {
      for (int level = 0; level < profile.depth(stack); level++) {
        if (inProgram[profile.location(stack, level)]) {
          samples.merge(
              locations.get(profile.location(stack, level)).file(),
              profile.samples(stack),
              Long::sum);
          break;
        }
      }
    }
    if (samples.isEmpty()) {
      return programs.isEmpty() ? null : programs.getLast();
    }
    return Collections.max(samples.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  private void add(int field, Protobuf value) throws IOException {
    if (message.message(field, value).size() > FLUSH_SIZE) {
      message.drainTo(out);
    }
  }

  private Protobuf valueType(String type, String unit) {
    return new Protobuf()
        .varint(/* type */ 1, strings.intern(type))
        .varint(/* unit */ 2, strings.intern(unit));
  }

  /** It has a value for every event. The column of samples counts the first event's. */
  private Protobuf sample(StackProfile own, int stack, int[] numbers, List<StackProfile> events) {
    Protobuf locationIds = new Protobuf();
    for (int level = 0; level < own.depth(stack); level++) {
      locationIds.packed(numbers[own.location(stack, level)] + 1L);
    }
    Protobuf values = new Protobuf().packed(own.equals(profile) ? own.samples(stack) : 0);
    for (StackProfile event : events) {
      values.packed(event.equals(own) ? own.weight(stack) : 0);
    }
    ThreadLabel thread = own.threads().get(own.thread(stack));
    Protobuf sample =
        new Protobuf()
            .message(/* location_id */ 1, locationIds)
            .message(/* value */ 2, values)
            .message(
                /* label */ 3, label("comm").varint(/* str */ 2, strings.intern(thread.name())))
            .message(/* label */ 3, label("pid").varint(/* num */ 3, thread.pid()))
            .message(/* label */ 3, label("tid").varint(/* num */ 3, thread.tid()));
    if (!thread.cgroup().isEmpty()) {
      addLabel(sample, "cgroup", thread.cgroup());
      addLabel(
          sample, "container", containers.computeIfAbsent(thread.cgroup(), Cgroups::containerOf));
    }
    return sample;
  }

  private void addLabel(Protobuf sample, String key, String text) {
    if (!text.isEmpty()) {
      sample.message(/* label */ 3, label(key).varint(/* str */ 2, strings.intern(text)));
    }
  }

  private Protobuf label(String key) {
    return new Protobuf().varint(/* key */ 1, strings.intern(key));
  }

  private Protobuf location(int id, Location location) {
    Protobuf entry =
        new Protobuf()
            .varint(/* id */ 1, id)
            .varint(/* mapping_id */ 2, files.intern(location.file()) + 1L)
            .varint(/* address */ 3, location.offset());
    for (Frame frame : location.frames()) {
      Function function =
          new Function(
              frame.function(),
              Objects.requireNonNullElse(frame.symbol(), ""),
              Objects.requireNonNullElse(frame.sourceFile(), ""),
              frame.startLine());
      entry.message(
          /* line */ 4,
          new Protobuf()
              .varint(/* function_id */ 1, functions.intern(function) + 1L)
              .varint(/* line */ 2, frame.line()));
    }
    return entry;
  }

  /** Each file is mapped whole at address 0, so that a location's address is its file offset. */
  private Protobuf mapping(int id, CodeFile file) {
    return new Protobuf()
        .varint(/* id */ 1, id)
        .varint(/* memory_limit */ 3, -1L)
        .varint(/* filename */ 5, strings.intern(file.path()))
        .varint(/* build_id */ 6, strings.intern(Objects.requireNonNullElse(file.buildId(), "")))
        .varint(/* has_functions */ 7, 1)
        .varint(/* has_filenames */ 8, 1)
        .varint(/* has_line_numbers */ 9, 1)
        .varint(/* has_inline_frames */ 10, 1);
  }

  private Protobuf function(int id, Function function) {
    return new Protobuf()
        .varint(/* id */ 1, id)
        .varint(/* name */ 2, strings.intern(function.name()))
        .varint(/* system_name */ 3, strings.intern(function.symbol()))
        .varint(/* filename */ 4, strings.intern(function.file()))
        .varint(/* start_line */ 5, function.startLine());
  }
}
