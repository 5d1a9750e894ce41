package dev.footfall.internal.analysis.imported;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.stacks.StackCounts;
import dev.footfall.internal.analysis.stacks.StackOptions;
import dev.footfall.internal.analysis.stacks.StackSource;
import dev.footfall.internal.analysis.stacks.Weight;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.SampleTimes;
import dev.footfall.internal.model.stacks.StackProfile;
import dev.footfall.internal.model.stacks.TimeDetail;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Passes imported profiles through the same filters and naming options as a recording.
 *
 * @param profiles one for each event, with times on the recording's clock
 * @param hasFileOffsets whether an unnamed location can be looked up in its file
 */
record ImportedStacks(
    String name, List<StackProfile> profiles, RecordingReader reader, boolean hasFileOffsets)
    implements StackSource {
  @Override
  public List<String> events() {
    return profiles.stream()
        .filter(profile -> profile.stackCount() > 0)
        .map(profile -> profile.metric().event())
        .toList();
  }

  @Override
  public @Nullable Counted count(String event, StackOptions options, TimeDetail detail) {
    StackProfile profile = find(event);
    if (profile == null) {
      return null;
    }
    if (options.weight() == Weight.BYTES && !profile.metric().unit().equals(Metric.BYTES)) {
      throw new FootfallException(name + ": its event " + event + " does not count bytes");
    }
    SampleTimes times = profile.times();
    Recording.Times whole =
        times.size() == 0
            ? new Recording.Times(0, 0)
            : new Recording.Times(times.time(0), times.time(times.size() - 1));
    LongPredicate inTime = options.samples().timeTest(name, whole);
    Tally tally = new Tally(profile, options, new StackCounts(detail, whole));
    for (int entry = 0; entry < times.size(); entry++) {
      if (inTime.test(times.time(entry))) {
        tally.add(times.stack(entry), times.time(entry), times.samples(entry), times.weight(entry));
      }
    }
    for (int stack = 0; times.size() == 0 && stack < profile.stackCount(); stack++) {
      tally.add(stack, 0, profile.samples(stack), profile.weight(stack));
    }
    Metric metric =
        options.weight() == Weight.SAMPLES
            ? new Metric(profile.metric().event(), Metric.COUNT)
            : profile.metric();
    return new Counted(metric, tally.places, List.of(tally.counts));
  }

  private @Nullable StackProfile find(String event) {
    StackProfile similar = null;
    for (StackProfile profile : profiles) {
      if (profile.metric().event().equals(event)) {
        return profile;
      }
      if (similar == null && EventChoice.bare(profile.metric().event()).equals(event)) {
        similar = profile;
      }
    }
    return similar;
  }

  private final class Tally {
    final Places places = new Places();
    final StackCounts counts;
    private final StackProfile profile;
    private final StackOptions options;
    private final int[] placeOfLocation;

    Tally(StackProfile profile, StackOptions options, StackCounts counts) {
      this.profile = profile;
      this.options = options;
      this.counts = counts;
      placeOfLocation = new int[profile.locations().size()];
      Arrays.setAll(placeOfLocation, i -> place(profile.locations().get(i)));
    }

    void add(int stack, long time, long samples, long recordedWeight) {
      ThreadLabel thread = profile.threads().get(profile.thread(stack));
      if (options.samples().accepts(thread)) {
        int[] elements = new int[profile.depth(stack) + 1];
        Arrays.setAll(
            elements,
            i -> i == 0 ? counts.thread(thread) : placeOfLocation[profile.location(stack, i - 1)]);
        long weight = options.weight() == Weight.SAMPLES ? samples : recordedWeight;
        counts.addTime(
            counts.add(elements, elements.length, samples, weight, stack), time, samples, weight);
      }
    }

    private int place(Location location) {
      boolean lookUp =
          hasFileOffsets && !location.isNamed() && location.file().path().startsWith("/");
      CodeObject object =
          lookUp
              ? reader.file(location.file().path(), location.file().buildId())
              : new ImportedCode(location);
      return places.intern(object, location.offset());
    }
  }

  /** One location, as its input named it. */
  private static final class ImportedCode implements CodeObject {
    private final Location location;

    ImportedCode(Location location) {
      this.location = location;
    }

    @Override
    public String path() {
      return location.file().path();
    }

    @Override
    public CodeKind kind() {
      return location.file().kind();
    }

    @Override
    public @Nullable String buildId() {
      return location.file().buildId();
    }

    @Override
    public List<SourceFrame> frames(long offset) {
      return location.isNamed()
          ? location.frames().stream().map(ImportedCode::toSource).toList()
          : List.of();
    }

    @Override
    public String whyUnnamed() {
      return "the input gives no name; give footfall the recording itself";
    }

    private static SourceFrame toSource(Frame frame) {
      return new SourceFrame(frame.function(), frame.sourceFile(), frame.line(), frame.inlined());
    }
  }
}
