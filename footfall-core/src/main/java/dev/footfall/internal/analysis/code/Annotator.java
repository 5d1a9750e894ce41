package dev.footfall.internal.analysis.code;

import com.carrotsearch.hppc.cursors.IntObjectCursor;
import dev.footfall.FootfallException;
import dev.footfall.internal.analysis.naming.Places;
import dev.footfall.internal.analysis.recording.EventChoice;
import dev.footfall.internal.analysis.recording.Recording;
import dev.footfall.internal.analysis.recording.SampleFilter;
import dev.footfall.internal.analysis.trace.TraceInput;
import dev.footfall.internal.diagnostics.Text;
import dev.footfall.internal.flow.graph.CodeSpace;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.model.code.Listing;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.runtime.known.Runtimes;
import dev.footfall.internal.symbols.Binary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lists the functions of a recording with what was recorded about each instruction. */
public final class Annotator {
  private final Recording recording;
  private final Disassembler disassembler;
  private final String event;
  private final Places places = new Places();
  private final Hits hits;

  /** By binary, or else by code object, in the order in which the recording first meets them. */
  private final Map<Object, RecordedCode> units = new LinkedHashMap<>();

  private final Map<CodeSpace, RecordedCode> unitsBySpace = new HashMap<>();
  private final Map<Integer, RecordedCode.Spot> spots = new HashMap<>();
  private final List<String> unreadable = new ArrayList<>();

  /** Counts the recording's samples once, for any number of listings. */
  public Annotator(
      Recording recording, SampleFilter filter, Disassembler disassembler, int threads) {
    this.recording = recording;
    this.disassembler = disassembler;
    if (TraceInput.isChosen(recording, filter)) {
      event = TraceInput.EVENT;
      hits = TraceHits.count(TraceInput.of(recording, threads), filter, places);
    } else {
      List<Event> events = EventChoice.chosen(recording, filter.event());
      event = EventChoice.titleOf(events);
      hits = Hits.count(recording, events, filter, places, threads);
    }
    List<Integer> order = new ArrayList<>();
    for (IntObjectCursor<Hits.Sighting> sighting : hits.sightings) {
      order.add(sighting.key);
    }
    order.sort(
        Comparator.comparing(
            hits.sightings::get,
            Comparator.comparingLong(Hits.Sighting::position)
                .thenComparingLong(Hits.Sighting::address)));
    order.forEach(this::locate);
  }

  /** The functions that have samples, heaviest first. */
  public List<Candidate> hottest() {
    List<Candidate> sampled = new ArrayList<>();
    units.values().forEach(unit -> sampled.addAll(unit.seenFunctions()));
    sampled.removeIf(candidate -> weightOf(candidate) == 0);
    if (sampled.isEmpty()) {
      throw new FootfallException(
          recording.name() + ": no sample fell into a known function" + whyUnreadable());
    }
    return heaviestFirst(sampled);
  }

  /** What a name, a glob or an address stands for, heaviest first. Fails with the nearest names. */
  public List<Candidate> find(String query) {
    List<Catalog> catalogs = units.values().stream().map(RecordedCode::catalog).toList();
    try {
      return heaviestFirst(Catalog.find(recording.name(), catalogs, query));
    } catch (FootfallException e) {
      throw new FootfallException(e.getMessage() + whyUnreadable());
    }
  }

  /** The part of the recording's weight that fell into a function that this annotator gave. */
  public double shareOf(Candidate candidate) {
    return (double) weightOf(candidate) / hits.totalWeight();
  }

  /** A listing of one of the functions that this annotator gave. Thread-safe. */
  public Listing annotate(Candidate candidate) {
    RecordedCode unit = unitOf(candidate);
    if (candidate.space().read(candidate.function().address(), new byte[1], 0, 1) == 0) {
      throw new FootfallException(
          Text.printable(
              candidate.name()
                  + ": "
                  + candidate.file()
                  + " names it but has no code for it; "
                  + unit.cureForMissingCode()));
    }
    Listing listing = disassembler.list(candidate, unit.seenIn(candidate.function()));
    Listing annotated = listing.withHeat(new HeatTally(listing, unit, hits, spots).finish(event));
    if (annotated.heat() != null && annotated.heat().samples() == 0) {
      recording
          .diagnostics()
          .warn(
              candidate.name()
                  + ": has no samples in "
                  + recording.name()
                  + "; where it was inlined, annotate its caller");
    }
    return annotated;
  }

  private List<Candidate> heaviestFirst(List<Candidate> candidates) {
    Map<Candidate, Long> weights = new HashMap<>();
    candidates.forEach(candidate -> weights.put(candidate, weightOf(candidate)));
    return candidates.stream()
        .sorted(Comparator.<Candidate, Long>comparing(weights::get).reversed())
        .toList();
  }

  private long weightOf(Candidate candidate) {
    return unitOf(candidate).weightIn(candidate.function());
  }

  private RecordedCode unitOf(Candidate candidate) {
    return Objects.requireNonNull(unitsBySpace.get(candidate.space()));
  }

  private String whyUnreadable() {
    return unreadable.isEmpty() ? "" : "; also, " + Text.printable(unreadable.getFirst());
  }

  private void locate(int place) {
    CodeObject object = places.object(place);
    long offset = places.offset(place);
    Hits.Sighting sighting = hits.sightings.get(place);
    Binary binary = CodeSpace.binaryOf(object);
    if (binary == null && object.functionAt(offset) == null) {
      if (object.kind() != CodeKind.KERNEL && hits.samples.containsKey(place)) {
        unreadable.add(object.path() + ": " + Runtimes.whyUnnamed(object));
      }
      return;
    }
    RecordedCode unit = units.get(binary != null ? binary : object);
    if (unit == null) {
      unit =
          binary != null
              ? RecordedCode.of(object, FileCatalogs.of(binary, recording.diagnostics()))
              : generated(object, offset, sighting);
      units.put(binary != null ? binary : object, unit);
      unitsBySpace.put(unit.space(), unit);
    }
    spots.put(place, unit.add(place, offset, hits.weights.get(place)));
  }

  private RecordedCode generated(CodeObject object, long offset, Hits.Sighting sighting) {
    CodeSpace space =
        new CodeSpace(
            recording.image(), sighting.pid(), sighting.moment(), isa(), recording.diagnostics());
    return RecordedCode.of(object, space, sighting.address() - offset);
  }

  private Isa isa() {
    String architecture = recording.data().features().text(Features.ARCH);
    Isa isa = architecture == null ? Isa.ofHost() : Isa.named(architecture);
    if (isa == null) {
      throw CodeSpace.unsupported(recording.name(), String.valueOf(architecture));
    }
    return isa;
  }
}
