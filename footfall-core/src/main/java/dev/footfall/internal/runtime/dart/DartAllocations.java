package dev.footfall.internal.runtime.dart;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.MalformedException;
import dev.footfall.internal.diagnostics.Diagnostics;
import dev.footfall.internal.image.CodeObject;
import dev.footfall.internal.image.MappedFile;
import dev.footfall.internal.image.NamedCode;
import dev.footfall.internal.isa.Isa;
import dev.footfall.internal.model.CodeKind;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.Features;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.perfdata.TracepointFormat.Slot;
import dev.footfall.internal.perfdata.TracingData;
import dev.footfall.internal.runtime.Allocations;
import dev.footfall.internal.runtime.PlaceNumbers;
import dev.footfall.internal.symbols.Binary;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reads the hits of Dart's allocation probe, whether footfall or perf recorded them. The probe's
 * event is recognized by the names of its fields. Thread-safe.
 */
final class DartAllocations implements Allocations {
  private static final String HEAP = "[Dart heap]";

  private final Slot address;
  private final Slot top;
  private final Slot classId;
  private final @Nullable DartClasses recorded;
  private final PlaceNumbers places;
  private final Map<CodeObject, DartClasses> bySnapshot = new ConcurrentHashMap<>();
  private final Map<String, Integer> classPlaces = new ConcurrentHashMap<>();

  private DartAllocations(
      Slot address, Slot top, Slot classId, @Nullable DartClasses recorded, PlaceNumbers places) {
    this.address = address;
    this.top = top;
    this.classId = classId;
    this.recorded = recorded;
    this.places = places;
  }

  /** Null if the events record something else. */
  static @Nullable DartAllocations find(
      PerfData recording, List<Event> events, PlaceNumbers places, Diagnostics diagnostics) {
    Map<String, Slot> slots =
        events.size() == 1 ? slotsOf(recording, events.getFirst(), diagnostics) : Map.of();
    Slot address = slots.get(DartSnapshot.ADDRESS);
    Slot top = slots.get(DartSnapshot.TOP);
    Slot classId = slots.get(DartSnapshot.CLASS_ID);
    if (address == null || top == null || classId == null) {
      return null;
    }
    diagnostics.note(
        recording.name()
            + ": this profile is a lower bound, as only some of Dart's allocations pass its probe");
    return new DartAllocations(
        address, top, classId, recordedClasses(recording, diagnostics), places);
  }

  /** The pointer is tagged, and so lies one past the object's start. */
  @Override
  public long bytesOf(Sample sample) {
    Bytes raw = sample.raw();
    return Math.max(0, top.number(raw) - address.number(raw) + 1);
  }

  @Override
  public int putClassAsLeaf(Sample sample, int[] stack, int depth) {
    CodeObject snapshot = places.object(stack[1]);
    DartClasses classes =
        recorded != null
            ? recorded
            : bySnapshot.computeIfAbsent(snapshot, DartAllocations::classesOf);
    long id = classId.number(sample.raw());
    String name = classes.byId().get(id);
    int stubs = 0;
    while (stubs < depth && places.object(stack[1 + stubs]).equals(snapshot)) {
      DartClasses.Stub stub = classes.stubAt(places.offset(stack[1 + stubs]));
      if (stub == null) {
        break;
      }
      name = name == null && !stub.builtInClass().isEmpty() ? stub.builtInClass() : name;
      stubs++;
    }
    System.arraycopy(stack, 1 + stubs, stack, 2, depth - stubs);
    stack[1] =
        classPlaces.computeIfAbsent(name == null ? "[class " + id + "]" : name, this::newPlace);
    return depth - stubs + 1;
  }

  private int newPlace(String className) {
    return places.intern(new NamedCode(HEAP, CodeKind.NATIVE, className, 1), 0);
  }

  private static DartClasses classesOf(CodeObject snapshot) {
    Binary binary = snapshot instanceof MappedFile file ? file.binary() : null;
    Isa isa = binary == null ? null : Isa.ofElfMachine(binary.elf().machine());
    return binary == null || isa == null
        ? DartClasses.NONE
        : new DartSnapshot(binary, isa).classes();
  }

  private static Map<String, Slot> slotsOf(
      PerfData recording, Event event, Diagnostics diagnostics) {
    Bytes section = recording.features().section(Features.TRACING_DATA);
    if (section == null || event.attr().type() != EventAttr.TYPE_TRACEPOINT) {
      return Map.of();
    }
    try {
      for (TracepointFormat format : TracingData.formats(section)) {
        if (format.id() == event.attr().config()) {
          return format.slots();
        }
      }
    } catch (MalformedException e) {
      diagnostics.damage(e.getMessage() + "; the fields of tracepoints are lost");
    }
    return Map.of();
  }

  private static @Nullable DartClasses recordedClasses(
      PerfData recording, Diagnostics diagnostics) {
    Bytes section = recording.features().section(Features.DART_CLASSES);
    try {
      return section == null ? null : DartClasses.decode(section);
    } catch (MalformedException e) {
      diagnostics.damage(e.getMessage() + "; class names are taken from the snapshot");
      return null;
    }
  }
}
