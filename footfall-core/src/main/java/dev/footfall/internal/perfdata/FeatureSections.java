package dev.footfall.internal.perfdata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.footfall.internal.bytes.ByteSink;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** The {@link Features} of a recording that is being written. */
public final class FeatureSections {
  private static final int NAME_ALIGNMENT = 64;
  private static final int BUILD_ID_FIXED_SIZE = 36;
  private static final int HOST_MACHINE = -1;
  private static final int CLOCK_DATA_VERSION = 1;

  private final SortedMap<Integer, ByteSink> sections = new TreeMap<>();

  /** Sets a section that is already encoded, such as {@link Features#TRACING_DATA}. */
  public FeatureSections raw(int feature, byte[] section) {
    fresh(feature).bytes(section);
    return this;
  }

  /** Sets a feature that is one string, such as {@link Features#HOSTNAME}. */
  public FeatureSections text(int feature, String text) {
    string(fresh(feature), text);
    return this;
  }

  public FeatureSections cpus(int available, int online) {
    fresh(Features.NR_CPUS).u32(available).u32(online);
    return this;
  }

  public FeatureSections commandLine(List<String> words) {
    ByteSink out = fresh(Features.COMMAND_LINE).u32(words.size());
    words.forEach(word -> string(out, word));
    return this;
  }

  public FeatureSections clockReference(Features.ClockReference clock) {
    ByteSink out = fresh(Features.CLOCK_DATA).u32(CLOCK_DATA_VERSION).u32(clock.clockId());
    out.u64(clock.wallClock()).u64(clock.recordingClock());
    return this;
  }

  public FeatureSections timeSpan(Features.TimeSpan span) {
    fresh(Features.SAMPLE_TIME).u64(span.first()).u64(span.last());
    return this;
  }

  /** See {@link Features#clockLead}. */
  public FeatureSections clockLeads(Map<Integer, Long> byProcess) {
    ByteSink out =
        fresh(Features.CLOCK_LEADS).u32(Features.CLOCK_LEADS_VERSION).u32(byProcess.size());
    byProcess.forEach((pid, lead) -> out.u32(pid).u64(lead));
    return this;
  }

  /** Adds one file's build id. */
  public FeatureSections buildId(BuildIdEntry entry) {
    byte[] id = HexFormat.of().parseHex(entry.id());
    int idSize = Math.min(id.length, BuildIdEntry.MAX_ID_SIZE);
    ByteSink path = padded(entry.path());
    ByteSink out = sections.computeIfAbsent(Features.BUILD_ID, _ -> new ByteSink());
    out.u32(0).u16(entry.mode().misc() | BuildIdEntry.MISC_HAS_SIZE);
    out.u16(BUILD_ID_FIXED_SIZE + path.size()).u32(HOST_MACHINE);
    out.bytes(id, 0, idSize).zeros(BuildIdEntry.MAX_ID_SIZE - idSize).u32(idSize).bytes(path);
    return this;
  }

  /** Copies the sections of another, each in the place of this one's. */
  public FeatureSections addAll(FeatureSections other) {
    other.sections.forEach((feature, section) -> fresh(feature).bytes(section));
    return this;
  }

  public FeatureSections copy() {
    return new FeatureSections().addAll(this);
  }

  /** All sections, with those that follow from the events. */
  SortedMap<Integer, ByteSink> with(List<DeclaredEvent> events) {
    ByteSink out = fresh(Features.EVENT_DESC).u32(events.size()).u32(AttrBuilder.SIZE);
    for (DeclaredEvent event : events) {
      out.bytes(event.attr().toArray()).u32(event.ids().size());
      string(out, event.name());
      event.ids().forEach(out::u64);
    }
    // perf takes this feature to mean that every event has branches.
    if (events.stream().allMatch(e -> e.attr().toAttr().samples(SampleField.BRANCH_STACK))) {
      fresh(Features.BRANCH_STACK);
    }
    return sections;
  }

  private ByteSink fresh(int feature) {
    ByteSink section = new ByteSink();
    sections.put(feature, section);
    return section;
  }

  private static void string(ByteSink out, String text) {
    ByteSink field = padded(text);
    out.u32(field.size()).bytes(field);
  }

  private static ByteSink padded(String text) {
    return new ByteSink().bytes(text.getBytes(UTF_8)).u8(0).align(NAME_ALIGNMENT);
  }
}
