package dev.footfall.internal.probe;

import dev.footfall.FootfallException;
import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.perfdata.Sample;
import dev.footfall.internal.perfdata.TracepointFormat;
import dev.footfall.internal.perfdata.TracepointFormat.Slot;
import dev.footfall.internal.probe.fetch.Fetch;
import dev.footfall.internal.probe.fetch.ValueType;
import dev.footfall.internal.probe.plan.Field;
import dev.footfall.internal.probe.plan.Probe;
import dev.footfall.internal.probe.plan.ProbedInstruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the fields of one probe's samples. */
final class HitReader {
  final Probe probe;
  final List<Slot> slots = new ArrayList<>();
  final int argumentCount;

  private final int index;
  private final int siteField;
  private final int frameField;
  private final int taskField;
  private final int stackEndField;
  private final int returnField;

  /** For each argument, the field that says when it has no value, or -1. */
  final int[] unknownFields;

  HitReader(int index, Probe probe, TracepointFormat format) {
    this.index = index;
    this.probe = probe;
    for (Field field : probe.fields()) {
      Slot slot = format.slots().get(field.name());
      if (slot == null) {
        throw new FootfallException(
            "the kernel's description of " + probe.name() + " lacks " + field.name());
      }
      slots.add(slot);
    }
    argumentCount = (int) probe.fields().stream().filter(Field::isArgument).count();
    siteField = probe.indexOf(Field.SITE);
    frameField = probe.indexOf(Field.FRAME);
    taskField = probe.indexOf(Field.TASK);
    stackEndField = probe.indexOf(Field.STACK_END);
    returnField = probe.indexOf(Field.RETURN_ADDRESS);
    unknownFields = new int[argumentCount];
    Arrays.setAll(
        unknownFields, i -> probe.indexOf(Field.unknownFlag(probe.fields().get(i).name(), i)));
  }

  int siteIndex(Bytes raw) {
    return (int) word(siteField, raw);
  }

  long returnAddress(Bytes raw) {
    return word(returnField, raw);
  }

  /** The sample, which must have been amended, as a hit of the site that it counts for. */
  Hit read(Sample sample, int countedSite) {
    Bytes raw = sample.raw();
    int siteIndex = siteIndex(raw);
    List<@Nullable Object> arguments =
        argumentCount == 0 ? List.of() : new ArrayList<>(argumentCount);
    for (int i = 0; i < argumentCount; i++) {
      boolean isKnown = word(unknownFields[i], raw) == 0;
      arguments.add(isKnown ? value(probe.fields().get(i).type(), slots.get(i), raw) : null);
    }
    return new Hit(
        index,
        probe,
        countedSite,
        countedSite != siteIndex,
        sample.pid(),
        sample.tid(),
        sample.time(),
        call(sample, probe.sites().get(siteIndex), probe.sites().get(countedSite).entry()),
        arguments);
  }

  /** The stack frame in which a site fired, whichever function has it. */
  Hit.Call frame(Sample sample, ProbedInstruction site) {
    return call(sample, site, 0);
  }

  /** 0 for the field -1, which the probe does not have. */
  long word(int field, Bytes raw) {
    return field < 0 ? 0 : slots.get(field).number(raw);
  }

  private Hit.Call call(Sample sample, ProbedInstruction site, long function) {
    Bytes raw = sample.raw();
    Fetch frame = frameField < 0 ? null : site.fetches().get(frameField);
    if (frame == null) {
      return Hit.Call.UNTIMED;
    }
    long depth = word(frameField, raw) + frame.correction() - word(stackEndField, raw);
    return new Hit.Call(sample.pid(), function, word(taskField, raw), depth);
  }

  private static @Nullable Object value(ValueType type, Slot slot, Bytes raw) {
    if (type.kind() == ValueType.Kind.STRING) {
      Bytes text = slot.string(raw);
      return text.size() == 0 ? null : text.paddedString(0, text.size());
    }
    if (type.elements() == 0) {
      return number(type, slot.number(raw));
    }
    int size = slot.size() / type.elements();
    List<Object> elements = new ArrayList<>();
    for (int i = 0; i < type.elements(); i++) {
      elements.add(number(type, slot.element(i, size).number(raw)));
    }
    return List.copyOf(elements);
  }

  private static Object number(ValueType type, long bits) {
    int unused = Long.SIZE - type.bits();
    if (type.kind() != ValueType.Kind.FLOAT) {
      return type.kind() == ValueType.Kind.SIGNED ? bits << unused >> unused : bits;
    }
    // Through its digits, so that 0.1f does not become 0.10000000149.
    return unused == 0
        ? Double.longBitsToDouble(bits)
        : Double.parseDouble(Float.toString(Float.intBitsToFloat((int) bits)));
  }
}
