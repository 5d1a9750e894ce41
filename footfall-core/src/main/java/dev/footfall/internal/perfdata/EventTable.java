package dev.footfall.internal.perfdata;

import com.carrotsearch.hppc.LongIntHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.diagnostics.Text;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A recording's events, and which of them a record belongs to. It is filled while opening. */
final class EventTable {
  static final int UPDATE_NAME = 2;
  private static final int OLD_NAME_SIZE = 64;

  /** The kernel has about 3,000 tracepoints. */
  private static final int MOST_EVENTS = 1 << 14;

  private final LongObjectHashMap<String> oldNamesByConfig = new LongObjectHashMap<>();
  private Event[] events = new Event[1];
  private SampleLayout[] layouts = new SampleLayout[1];
  private int count;
  private final LongIntHashMap indexById = new LongIntHashMap();

  List<Event> all() {
    return List.of(Arrays.copyOf(events, count));
  }

  boolean isEmpty() {
    return count == 0;
  }

  /** All events keep their id in the same place, so the first one's layout finds it. */
  Event first() {
    return events[0];
  }

  boolean hasSeveral() {
    return count > 1;
  }

  /** Null for an id that the recording never declared. The recorder's own records have id 0. */
  @Nullable Event byId(long id) {
    int index = indexById.getOrDefault(id, id == 0 || !hasSeveral() ? 0 : -1);
    return index < 0 ? null : events[index];
  }

  SampleLayout layoutOf(Event event) {
    return layouts[event.index()];
  }

  void add(Bytes attrBytes, Bytes ids) {
    if (count == MOST_EVENTS) {
      throw attrBytes.malformed(0, "there are more than " + Text.grouped(MOST_EVENTS) + " events");
    }
    EventAttr attr = EventAttr.read(attrBytes);
    for (long at = 0; ids.contains(at, 8); at += 8) {
      indexById.put(ids.u64(at), count);
    }
    if (count == events.length) {
      events = Arrays.copyOf(events, 2 * count);
      layouts = Arrays.copyOf(layouts, 2 * count);
    }
    layouts[count] = new SampleLayout(attr);
    events[count] = new Event(count, EventNames.of(attr), attr);
    count++;
  }

  /** Reads the body of an ATTR record. */
  void addFromRecord(Bytes body) {
    long attrSize = Math.max(body.u32(4), EventAttr.MINIMUM_SIZE);
    add(body.slice(0, attrSize), body.slice(attrSize, body.size() - attrSize));
  }

  /** Reads the body of an EVENT_UPDATE record. */
  void update(Bytes body) {
    if (body.u64(0) == UPDATE_NAME && indexById.containsKey(body.u64(8))) {
      rename(indexById.get(body.u64(8)), body.paddedString(16, body.size() - 16));
    }
  }

  /** Reads the EVENT_DESC feature. */
  void nameFromDescriptions(Bytes feature) {
    Cursor in = feature.cursor(0);
    int described = in.count(in.u32(), 8);
    long attrSize = in.u32();
    for (int i = 0; i < described; i++) {
      in.skip(attrSize);
      long idCount = in.u32();
      String name = Features.readString(in);
      Bytes ids = in.slice(8 * idCount);
      rename(idCount == 0 ? i : indexById.getOrDefault(ids.u64(0), i), name);
    }
  }

  /** Reads the table in which perf 3 named tracepoints. */
  void addOldTypes(Bytes table) {
    for (long at = 0; at < table.size(); at += 8 + OLD_NAME_SIZE) {
      addOldType(table.slice(at, table.size() - at));
    }
  }

  /** Reads an entry of that table, or the body of an EVENT_TYPE record. */
  void addOldType(Bytes entry) {
    if (entry.size() > 8) {
      String name = entry.paddedString(8, Math.min(OLD_NAME_SIZE, entry.size() - 8));
      oldNamesByConfig.put(entry.u64(0), name);
    }
  }

  void nameFromOldTypes() {
    for (Event event : all()) {
      if (event.attr().type() == EventAttr.TYPE_TRACEPOINT) {
        rename(event.index(), oldNamesByConfig.getOrDefault(event.attr().config(), ""));
      }
    }
  }

  /** Names the tracepoints that nothing else did, as in the pipes that older perf writes. */
  void nameFromTracingData(Bytes feature) {
    Map<Long, String> names = null;
    for (Event event : all()) {
      if (event.attr().type() == EventAttr.TYPE_TRACEPOINT
          && event.name().equals(EventNames.of(event.attr()))) {
        names = names == null ? TracingData.names(feature) : names;
        rename(event.index(), names.getOrDefault(event.attr().config(), ""));
      }
    }
  }

  private void rename(int index, String name) {
    if (index < count && !name.isEmpty()) {
      events[index] = new Event(index, name, events[index].attr());
    }
  }
}
