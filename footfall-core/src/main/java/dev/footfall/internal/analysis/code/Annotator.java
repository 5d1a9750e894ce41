package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.IntObjectMap;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.input.Input;
import dev.footfall.internal.analysis.input.InputKind;
import dev.footfall.internal.analysis.merged.EventKey;
import dev.footfall.internal.analysis.merged.Merge;
import dev.footfall.internal.analysis.merged.MergeFile;
import dev.footfall.internal.analysis.merged.MergedPlaces;
import dev.footfall.internal.analysis.naming.NamedPlace;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.naming.Symbolizer;
import dev.footfall.internal.analysis.pass.CurrentSample;
import dev.footfall.internal.analysis.pass.Pass;
import dev.footfall.internal.analysis.pass.RecordingSource;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.RecordingReader;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.stacks.MergedEvents;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.model.report.CodeSite;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.symbols.Binary;
import dev.footfall.internal.tables.RadixOrder;
import dev.footfall.profiles.SampleWeight;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Lists the functions of a recording with what was recorded about each instruction. */
public final class Annotator {
  /** An address in a function. */
  public record Position(Candidate function, long address) {}

  private final String name;
  private final Diagnostics diagnostics;

  /** Null for a merged profile, which has only the names of generated code. */
  private final @Nullable Recording recording;

  private final Disassembler disassembler;
  private final String event;
  private final Places places;
  private final Hits hits;

  /** By binary, or else by code object, in the order in which the recording first meets them. */
  private final Map<Object, RecordedCode> units = new LinkedHashMap<>();

  private final Map<CodeSpace, RecordedCode> unitsBySpace = new HashMap<>();
  private final IntObjectMap<RecordedCode.Spot> spots = new IntObjectHashMap<>();

  private final UnlistedCode unlisted = new UnlistedCode();

  /** For a recording or a merged profile. */
  public static Annotator of(
      RecordingReader reader, Path path, SampleFilter filter, Disassembler disassembler) {
    disassembler.prepare();
    Input input = Input.open(path, reader.diagnostics());
    if (!input.kind().isRecording() && input.kind() != InputKind.MERGE) {
      throw input.isNot("a perf.data recording, a pack or a merged profile");
    }
    return input.kind() == InputKind.MERGE
        ? of(input.name(), MergeFile.read(input.content()), reader, filter, disassembler)
        : of(reader.read(input), filter, disassembler, reader.options().threads());
  }

  /** For a page about a merged profile's stacks. It takes all events unless one is chosen. */
  public static Annotator joining(
      String name,
      Merge merge,
      RecordingReader reader,
      @Nullable String event,
      Disassembler disassembler) {
    MergedEvents all = new MergedEvents(merge);
    List<EventKey> events = event == null ? all.keys() : all.meantBy(event, SampleWeight.PERIOD);
    Hits hits = MergedHits.of(merge, events, new MergedPlaces(merge, reader.locator()), true);
    return new Annotator(name, reader.diagnostics(), null, "", hits, disassembler);
  }

  private static Annotator of(
      String name,
      Merge merge,
      RecordingReader reader,
      SampleFilter filter,
      Disassembler disassembler) {
    List<EventKey> events = MergedHits.choose(name, merge, filter, reader.diagnostics());
    Hits hits = MergedHits.of(merge, events, new MergedPlaces(merge, reader.locator()), false);
    return new Annotator(
        name, reader.diagnostics(), null, MergedEvents.titleOf(events), hits, disassembler);
  }

  /** Counts the recording's samples once, for any number of listings. */
  public static Annotator of(
      Recording recording, SampleFilter filter, Disassembler disassembler, int threads) {
    Pass<CurrentSample> pass = RecordingSource.pass(recording, filter, threads);
    return prepare(pass, new Places(), recording, filter, disassembler, threads, false).get();
  }

  /**
   * As {@link #of}, in a pass that also counts stacks. It takes all events unless one is chosen,
   * and knows the {@link #positions} at which those stacks end.
   */
  public static Supplier<Annotator> joining(
      Pass<CurrentSample> pass,
      Places places,
      Recording recording,
      SampleFilter filter,
      Disassembler disassembler,
      int threads) {
    return prepare(pass, places, recording, filter, disassembler, threads, true);
  }

  private static Supplier<Annotator> prepare(
      Pass<CurrentSample> pass,
      Places places,
      Recording recording,
      SampleFilter filter,
      Disassembler disassembler,
      int threads,
      boolean joinsStacks) {
    if (TraceInput.isChosen(recording, filter)) {
      return () -> {
        Hits hits = TraceHits.count(TraceInput.of(recording, threads), filter);
        return new Annotator(recording, TraceInput.EVENT, hits, disassembler);
      };
    }
    List<Event> events =
        joinsStacks && filter.event() == null
            ? EventChoice.sampled(recording.data())
            : EventChoice.chosen(recording, filter.event());
    Supplier<Hits> hits = HitCounter.addTo(pass, places, recording, events, joinsStacks);
    return () ->
        new Annotator(
            recording, joinsStacks ? "" : EventChoice.titleOf(events), hits.get(), disassembler);
  }

  private Annotator(Recording recording, String event, Hits hits, Disassembler disassembler) {
    this(recording.name(), recording.diagnostics(), recording, event, hits, disassembler);
  }

  private Annotator(
      String name,
      Diagnostics diagnostics,
      @Nullable Recording recording,
      String event,
      Hits hits,
      Disassembler disassembler) {
    this.name = name;
    this.diagnostics = diagnostics;
    this.recording = recording;
    this.event = event;
    this.hits = hits;
    this.places = hits.places;
    this.disassembler = disassembler;
    for (int place : hits.placesInOrder()) {
      locate(place);
    }
  }

  /** The functions that have samples, heaviest first. */
  public List<Candidate> hottest() {
    List<Candidate> sampled = new ArrayList<>();
    units.values().forEach(unit -> sampled.addAll(unit.seenFunctions()));
    sampled.removeIf(candidate -> weightOf(candidate) == 0);
    if (sampled.isEmpty()) {
      throw new FootfallException(
          name + ": no sample fell into a known function" + unlisted.describe("; also, "));
    }
    return heaviestFirst(sampled);
  }

  /** The first of the {@link #hottest} that has code, with a warning if hotter code has none. */
  public Candidate hottestListed() {
    List<Candidate> all = hottest();
    Candidate first = all.stream().filter(Annotator::hasCode).findFirst().orElse(all.getFirst());
    String caveat =
        name + ": " + first.name() + " is only the hottest function that can be listed; ";
    if (unlisted.weight() > weightOf(first)) {
      diagnostics.warn(
          caveat
              + Text.percent(unlisted.weight(), hits.totalWeight())
              + unlisted.describe(" of the recording is in "));
    } else if (!first.equals(all.getFirst())) {
      diagnostics.warn(caveat + "the hottest is " + whyNoCode(all.getFirst()));
    }
    return first;
  }

  /** What a name, a glob or an address stands for, heaviest first. Fails with the nearest names. */
  public List<Candidate> find(String query) {
    List<Catalog> catalogs = units.values().stream().map(RecordedCode::catalog).toList();
    try {
      return heaviestFirst(Catalog.find(name, catalogs, query));
    } catch (FootfallException e) {
      throw new FootfallException(e.getMessage() + unlisted.describe("; also, "));
    }
  }

  /** The part of the recording's weight that fell into a function that this annotator gave. */
  public double shareOf(Candidate candidate) {
    return (double) weightOf(candidate) / hits.totalWeight();
  }

  /** Where each site that the recording met lies, if that is in a known function. */
  public Map<CodeSite, Position> positions() {
    Symbolizer symbolizer = new Symbolizer(false, false);
    Map<CodeSite, Position> positions = new HashMap<>();
    for (int place : hits.placesInOrder()) {
      RecordedCode.Spot spot = spots.get(place);
      Candidate function = spot == null ? null : spot.code().functionAt(spot.address());
      if (spot != null && function != null) {
        CodeObject object = places.object(place);
        long offset = places.offset(place);
        positions.putIfAbsent(
            object.kind() == CodeKind.JIT
                ? CodeSite.of(symbolizer.locate(object, offset))
                : new CodeSite(object.path(), offset, ""),
            new Position(function, spot.address()));
      }
    }
    return positions;
  }

  /** A listing of one of the functions that this annotator gave. Thread-safe. */
  public Listing withHeat(Candidate candidate) {
    RecordedCode unit = unitOf(candidate);
    if (!hasCode(candidate)) {
      throw new FootfallException(Text.printable(whyNoCode(candidate)));
    }
    Listing listing = disassembler.list(candidate, unit.seenIn(candidate.function()));
    return listing.withHeat(new HeatTally(listing, unit, hits, spots).finish(event));
  }

  private static boolean hasCode(Candidate candidate) {
    return candidate.space().read(candidate.function().address(), new byte[1], 0, 1) > 0;
  }

  private String whyNoCode(Candidate candidate) {
    return (candidate.name() + ": " + candidate.file() + " names it but has no code for it; ")
        + unitOf(candidate).cureForMissingCode();
  }

  /** As {@link #withHeat}, with a warning if the function has no samples. */
  public Listing annotate(Candidate candidate) {
    Listing annotated = withHeat(candidate);
    if (annotated.heat() != null && annotated.heat().samples() == 0) {
      diagnostics.warn(
          candidate.name()
              + ": has no samples in "
              + name
              + "; where it was inlined, annotate its caller"
              + unlisted.describe("; also, "));
    }
    return annotated;
  }

  private List<Candidate> heaviestFirst(List<Candidate> candidates) {
    long[] lightness = new long[candidates.size()];
    Arrays.setAll(lightness, i -> ~weightOf(candidates.get(i)));
    List<Candidate> sorted = new ArrayList<>();
    for (int i : RadixOrder.of(lightness, lightness.length)) {
      sorted.add(candidates.get(i));
    }
    return sorted;
  }

  private long weightOf(Candidate candidate) {
    return unitOf(candidate).weightIn(candidate.function());
  }

  private RecordedCode unitOf(Candidate candidate) {
    return Objects.requireNonNull(unitsBySpace.get(candidate.space()));
  }

  private void locate(int place) {
    CodeObject object = places.object(place);
    long offset = places.offset(place);
    Hits.Sighting sighting = hits.sighting(place);
    Binary binary = CodeSpace.binaryOf(object);
    if (binary == null && (object instanceof NamedPlace || object.functionAt(offset) == null)) {
      if (object.kind() != CodeKind.KERNEL && hits.samples(place) > 0) {
        unlisted.add(object, hits.weight(place));
      }
      return;
    }
    RecordedCode unit = units.get(binary != null ? binary : object);
    if (unit == null) {
      unit =
          binary != null
              ? RecordedCode.of(object, FileCatalogs.of(binary, diagnostics))
              : generated(Objects.requireNonNull(recording), object, offset, sighting);
      units.put(binary != null ? binary : object, unit);
      unitsBySpace.put(unit.space(), unit);
    }
    spots.put(place, unit.add(place, offset, hits.weight(place)));
  }

  private RecordedCode generated(
      Recording recording, CodeObject object, long offset, Hits.Sighting sighting) {
    CodeSpace space =
        new CodeSpace(
            recording.image(), sighting.pid(), sighting.moment(), isa(recording), diagnostics);
    return RecordedCode.of(object, space, sighting.address() - offset);
  }

  private Isa isa(Recording recording) {
    String architecture = recording.data().features().text(Features.ARCH);
    Isa isa = architecture == null ? Isa.ofHost() : Isa.named(architecture);
    if (isa == null) {
      throw CodeSpace.unsupported(name, String.valueOf(architecture));
    }
    return isa;
  }
}
