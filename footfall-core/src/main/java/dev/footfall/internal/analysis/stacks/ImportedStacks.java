package dev.footfall.internal.analysis.stacks;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.imported.ImportedSamples;
import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.pass.Collector;
import dev.footfall.internal.analysis.pass.ImportedSource;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.EventIndex;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.model.CodeFile;
import dev.footfall.internal.model.SourceFrame;
import dev.footfall.internal.model.stacks.Frame;
import dev.footfall.internal.model.stacks.Location;
import dev.footfall.internal.model.stacks.Metric;
import dev.footfall.internal.tables.PairCounts;
import dev.footfall.internal.tables.PairIndex;
import dev.footfall.internal.tables.StackTable;
import dev.footfall.profiles.SampleWeight;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The stacks of an input that has its own names. */
public final class ImportedStacks implements StackSource {
  private static final int UNSEEN = -1;
  private static final String WHY_UNNAMED =
      "the input gives no name; give footfall the recording itself";

  private final ImportedSamples input;
  private final RecordingReader reader;
  private final StackOptions options;
  private final StackDetail detail;
  private final ImportedSource source;
  private final Pass<ImportedSource.View> pass;
  private final Places places = Places.byIdentity();
  private final EventIndex index;
  private final int[] placeOfLocation;
  private final int[] elements;

  public ImportedStacks(
      ImportedSamples input, RecordingReader reader, StackOptions options, StackDetail detail) {
    this.input = input;
    this.reader = reader;
    this.options = options;
    this.detail = detail;
    source = new ImportedSource(input);
    index = new EventIndex(input.events().stream().map(Metric::event).toList());
    placeOfLocation = new int[input.locations().size()];
    Arrays.fill(placeOfLocation, UNSEEN);
    elements = new int[1 + input.stacks().greatestLength()];
    pass = new Pass<>(source, options.samples());
  }

  /** Those of every event. */
  public Places places() {
    return places;
  }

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
  public @Nullable Metric metricOf(String event) {
    List<String> meant = index.meantBy(event);
    return meant.isEmpty()
        ? null
        : new Metric(EventChoice.acrossCores(meant).getFirst(), unitOf(event));
  }

  @Override
  public Supplier<StackCounts> count(String event) {
    StackCounts counts = new StackCounts(unitOf(event), places, detail, source.times());
    pass.add(index.firstOfEachName(event), () -> new Counter(counts));
    if (input.hasLoneIds() && !options.samples().pids().isEmpty()) {
      reader
          .diagnostics()
          .note(
              name()
                  + ": has one id for each sample, which --pid takes for the process; perf script"
                  + " prints the thread's unless -F says otherwise, and both with -F +pid");
    }
    return () -> {
      pass.run();
      return counts;
    };
  }

  private String unitOf(String event) {
    String unit = input.events().get(index.firstOfEachName(event).nextSetBit(0)).unit();
    if (options.weight() == SampleWeight.BYTES && !unit.equals(Metric.BYTES)) {
      throw new FootfallException(name() + ": its event " + event + " does not count bytes");
    }
    return options.weight() == SampleWeight.SAMPLES ? Metric.COUNT : unit;
  }

  /** One is made for each event, since one thread reads such an input. */
  private final class Counter implements Collector<ImportedSource.View> {
    private final StackCounts counts;
    private final PairIndex threadsAndStacks = new PairIndex();
    private final IntArrayList numberOfPair = new IntArrayList();
    private final IntIntHashMap numberOfThread = new IntIntHashMap();

    Counter(StackCounts counts) {
      this.counts = counts;
    }

    @Override
    public void collect(ImportedSource.View view, long weightInEvent) {
      ImportedSamples.Sample sample = view.fields();
      int pair = threadsAndStacks.intern(sample.thread(), sample.stack());
      if (pair == numberOfPair.size()) {
        numberOfPair.add(addStack(view));
      }
      int stack = numberOfPair.buffer[pair];
      long weight = options.weight() == SampleWeight.SAMPLES ? sample.count() : weightInEvent;
      counts.samples.buffer[stack] = PairCounts.sum(counts.samples.buffer[stack], sample.count());
      counts.weights.buffer[stack] = PairCounts.sum(counts.weights.buffer[stack], weight);
      counts.addTime(stack, sample.time(), sample.count(), weight);
    }

    private int addStack(ImportedSource.View view) {
      ImportedSamples.Sample sample = view.fields();
      StackTable stacks = input.stacks();
      int depth = stacks.length(sample.stack());
      if (!numberOfThread.containsKey(sample.thread())) {
        numberOfThread.put(sample.thread(), counts.thread(view.thread()));
      }
      elements[0] = numberOfThread.get(sample.thread());
      for (int level = 0; level < depth; level++) {
        elements[level + 1] = place(stacks.element(sample.stack(), level));
      }
      return counts.add(elements, depth + 1, 0, 0, sample.position());
    }

    private int place(int number) {
      if (placeOfLocation[number] == UNSEEN) {
        Location location = input.locations().get(number);
        placeOfLocation[number] = places.intern(codeAt(location), location.offset());
      }
      return placeOfLocation[number];
    }
  }

  private CodeObject codeAt(Location location) {
    CodeFile file = location.file();
    if (location.isNamed()) {
      List<SourceFrame> names = new ArrayList<>(location.frames().size());
      for (Frame frame : location.frames()) {
        names.add(
            new SourceFrame(
                frame.function(),
                frame.sourceFile(),
                frame.line(),
                frame.inlined(),
                frame.startLine(),
                frame.interpreted()));
      }
      return new NamedPlace(file, location.offset(), names, "");
    }
    return input.hasFileOffsets() && file.path().startsWith("/")
        ? reader.file(file.path(), file.buildId())
        : new NamedPlace(file, location.offset(), List.of(), WHY_UNNAMED);
  }
}
