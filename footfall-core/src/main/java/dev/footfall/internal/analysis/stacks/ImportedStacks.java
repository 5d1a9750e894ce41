package dev.footfall.internal.analysis.stacks;

import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.ThreadLabel;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.model.stacks.TimeDetail;
import dev.footfall.internal.tables.StackTable;
import dev.footfall.profiles.SampleWeight;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Counts the samples of an input that has its own names, with the same filters as a recording. */
public record ImportedStacks(ImportedSamples input, RecordingReader reader) implements StackSource {
  private static final int UNSEEN = -2;
  private static final int FILTERED_OUT = -1;

  @Override
  public String name() {
    return input.name();
  }

  @Override
  public List<String> events() {
    List<String> names = new ArrayList<>();
    for (int event = 0; event < input.events().size(); event++) {
      if (input.hasSamples(event)) {
        names.add(input.events().get(event).event());
      }
    }
    return names;
  }

  @Override
  public @Nullable Counted count(String event, StackOptions options, TimeDetail detail) {
    List<String> all = input.events().stream().map(Metric::event).toList();
    List<String> meant = EventChoice.meantBy(event, all);
    if (meant.isEmpty()) {
      return null;
    }
    // A pprof profile may have several sample types of one name.
    BitSet chosen = new BitSet();
    meant.forEach(name -> chosen.set(all.indexOf(name)));
    String unit = input.events().get(chosen.nextSetBit(0)).unit();
    if (options.weight() == SampleWeight.BYTES && !unit.equals(Metric.BYTES)) {
      throw new FootfallException(name() + ": its event " + event + " does not count bytes");
    }
    options.samples().require(name(), input.traits());
    if (input.hasLoneIds() && !options.samples().pids().isEmpty()) {
      reader
          .diagnostics()
          .note(
              name()
                  + ": has one id for each sample, which --pid takes for the process; perf script"
                  + " prints the thread's unless -F says otherwise, and both with -F +pid");
    }
    Counter counter = new Counter(chosen, options, detail);
    input.forEachSample(counter);
    Metric metric =
        new Metric(
            EventChoice.acrossCores(meant).getFirst(),
            options.weight() == SampleWeight.SAMPLES ? Metric.COUNT : unit);
    return new Counted(metric, counter.places, List.of(counter.counts));
  }

  private final class Counter implements Consumer<ImportedSamples.Sample> {
    final Places places = new Places();
    final StackCounts counts;
    private final BitSet events;
    private final StackOptions options;
    private final LongPredicate inTime;
    private final int[] numberOfThread = unseen(input.threads().size());
    private final int[] placeOfLocation = unseen(input.locations().size());
    private int[] elements = new int[256];

    Counter(BitSet events, StackOptions options, TimeDetail detail) {
      Recording.Times whole = new Recording.Times(input.firstTime(), input.lastTime());
      this.events = events;
      this.options = options;
      inTime = options.samples().timeTest(name(), whole);
      counts = new StackCounts(detail, whole);
    }

    @Override
    public void accept(ImportedSamples.Sample sample) {
      if (!events.get(sample.event())
          || !inTime.test(sample.time())
          || !options.samples().acceptsCpu(sample.cpu())
          || threadNumber(sample.thread()) == FILTERED_OUT) {
        return;
      }
      StackTable stacks = input.stacks();
      int depth = stacks.length(sample.stack());
      if (elements.length <= depth) {
        elements = new int[2 * depth];
      }
      elements[0] = threadNumber(sample.thread());
      for (int level = 0; level < depth; level++) {
        elements[level + 1] = place(stacks.element(sample.stack(), level));
      }
      long weight = options.weight() == SampleWeight.SAMPLES ? sample.count() : sample.weight();
      int stack = counts.add(elements, depth + 1, sample.count(), weight, sample.position());
      counts.addTime(stack, sample.time(), sample.count(), weight);
    }

    private int threadNumber(int thread) {
      if (numberOfThread[thread] == UNSEEN) {
        ThreadLabel label = input.threads().get(thread);
        numberOfThread[thread] =
            options.samples().accepts(label) ? counts.thread(label) : FILTERED_OUT;
      }
      return numberOfThread[thread];
    }

    private int place(int number) {
      if (placeOfLocation[number] == UNSEEN) {
        Location location = input.locations().get(number);
        boolean lookUp =
            input.hasFileOffsets() && !location.isNamed() && location.file().path().startsWith("/");
        CodeObject object =
            lookUp
                ? reader.file(location.file().path(), location.file().buildId())
                : new ImportedCode(location);
        placeOfLocation[number] = places.intern(object, location.offset());
      }
      return placeOfLocation[number];
    }

    private static int[] unseen(int count) {
      int[] numbers = new int[count];
      Arrays.fill(numbers, UNSEEN);
      return numbers;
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
