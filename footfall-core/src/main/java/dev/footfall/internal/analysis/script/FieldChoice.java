package dev.footfall.internal.analysis.script;

import static dev.footfall.internal.model.script.ScriptField.COMM;
import static dev.footfall.internal.model.script.ScriptField.CPU;
import static dev.footfall.internal.model.script.ScriptField.DSO;
import static dev.footfall.internal.model.script.ScriptField.EVENT;
import static dev.footfall.internal.model.script.ScriptField.IP;
import static dev.footfall.internal.model.script.ScriptField.PERIOD;
import static dev.footfall.internal.model.script.ScriptField.SYM;
import static dev.footfall.internal.model.script.ScriptField.SYMOFF;
import static dev.footfall.internal.model.script.ScriptField.TID;
import static dev.footfall.internal.model.script.ScriptField.TIME;
import static dev.footfall.internal.model.script.ScriptField.TRACE;

import dev.footfall.FootfallException;
import dev.footfall.internal.model.script.ListedEvent;
import dev.footfall.internal.model.script.ScriptField;
import dev.footfall.internal.perfdata.Event;
import dev.footfall.internal.perfdata.EventAttr;
import dev.footfall.internal.perfdata.PerfData;
import dev.footfall.internal.perfdata.SampleField;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The fields that the user asked for.
 *
 * @param usual whether {@code added} and {@code removed} amend each event's usual fields
 */
public record FieldChoice(boolean usual, Set<ScriptField> added, Set<ScriptField> removed) {
  /** Reads names such as {@code comm}, {@code +srcline} and {@code -period}. */
  public static FieldChoice parse(List<String> words) {
    boolean usual = true;
    Set<ScriptField> added = EnumSet.noneOf(ScriptField.class);
    Set<ScriptField> removed = EnumSet.noneOf(ScriptField.class);
    for (String word : words) {
      boolean amends = word.startsWith("+") || word.startsWith("-");
      ScriptField field = ScriptField.named(amends ? word.substring(1) : word);
      if (field == null) {
        throw new FootfallException(
            "'" + word + "' is not one of " + List.of(ScriptField.values()));
      }
      usual &= amends;
      (word.startsWith("-") ? removed : added).add(field);
    }
    return new FieldChoice(usual, added, removed);
  }

  /** What each event shows. A field that was asked for must have been recorded for one of them. */
  List<ListedEvent> applyTo(PerfData data, boolean chains) {
    List<ListedEvent> events = new ArrayList<>();
    Set<ScriptField> missing = EnumSet.noneOf(ScriptField.class);
    missing.addAll(added);
    for (Event event : data.events()) {
      EventAttr attr = event.attr();
      boolean hasChains = chains && attr.samples(SampleField.CALLCHAIN);
      Set<ScriptField> fields =
          usual ? usualFields(attr, hasChains) : EnumSet.noneOf(ScriptField.class);
      fields.addAll(added);
      fields.removeIf(field -> !isRecorded(field, attr));
      missing.removeAll(fields);
      fields.removeAll(removed);
      events.add(
          new ListedEvent(event.index(), event.name(), fields, hasChains && fields.contains(IP)));
    }
    missing.remove(TRACE); // pipelines ask for it whatever was recorded
    if (!missing.isEmpty()) {
      ScriptField field = missing.iterator().next();
      throw new FootfallException(
          data.name() + ": its samples have no field '" + field + "'" + cure(field));
    }
    return events;
  }

  private static Set<ScriptField> usualFields(EventAttr attr, boolean chains) {
    Set<ScriptField> fields = EnumSet.of(COMM, TID, CPU, TIME, EVENT);
    boolean tracepoint = attr.type() == EventAttr.TYPE_TRACEPOINT;
    fields.add(tracepoint ? TRACE : PERIOD);
    if (!tracepoint || chains) {
      fields.addAll(EnumSet.of(IP, SYM, SYMOFF, DSO));
    }
    return fields;
  }

  private static boolean isRecorded(ScriptField field, EventAttr attr) {
    return switch (field) {
      case PID, TID -> attr.samples(SampleField.TID);
      case CPU -> attr.samples(SampleField.CPU);
      case TIME -> attr.samples(SampleField.TIME);
      case TRACE -> attr.type() == EventAttr.TYPE_TRACEPOINT;
      case ADDR -> attr.samples(SampleField.ADDR);
      case WEIGHT -> attr.samples(SampleField.WEIGHT | SampleField.WEIGHT_STRUCT);
      case IP -> attr.samples(SampleField.IP);
      case BRSTACK, BRSTACKSYM -> attr.samples(SampleField.BRANCH_STACK);
      case COMM, PERIOD, EVENT, SYM, SYMOFF, DSO, SRCLINE -> true;
    };
  }

  private static String cure(ScriptField field) {
    return switch (field) {
      case CPU -> "; perf record --sample-cpu keeps it";
      case TIME -> "; perf record -T keeps it";
      case ADDR -> "; perf record -d keeps it";
      case WEIGHT -> "; perf record -W keeps it";
      case BRSTACK, BRSTACKSYM -> "; perf record -b keeps it";
      default -> "";
    };
  }
}
