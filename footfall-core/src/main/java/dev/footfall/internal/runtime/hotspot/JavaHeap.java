package dev.footfall.internal.runtime.hotspot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import dev.footfall.internal.runtime.StaleException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads Java objects, under any collector and any layout of references and headers. */
final class JavaHeap {
  private static final int LONGEST_TEXT = 1024;
  private static final int COMPACT_CLASS_SHIFT = 42;
  private static final int FIRST_RELEASE_WITH_TIGHT_ARRAYS = 23;

  /** In an object's first word, these say that the rest is the address of its new copy. */
  private static final long FORWARDED = 3;

  private final VmMemory memory;
  private final VmStructs structs;
  private final LibJvm library;
  private final boolean narrowReferences;
  private final boolean narrowClasses;
  private final boolean compactHeaders;
  private final boolean forwardsInHeaders;
  private final @Nullable ZPointers coloured;
  private final long referenceBase;
  private final int referenceShift;
  private final long isPaused;
  private final long collections;

  /** The JVM must have made its first objects. */
  JavaHeap(VmMemory memory, VmStructs structs, LibJvm library) {
    this.memory = memory;
    this.structs = structs;
    this.library = library;
    narrowReferences = VmFlag.isSet(memory, structs, "UseCompressedOops");
    narrowClasses = VmFlag.isSet(memory, structs, "UseCompressedClassPointers");
    compactHeaders = VmFlag.isSet(memory, structs, "UseCompactObjectHeaders");
    forwardsInHeaders = VmFlag.isSet(memory, structs, "UseShenandoahGC");
    coloured =
        VmFlag.isSet(memory, structs, "UseZGC") ? new ZPointers(memory, structs, library) : null;
    referenceBase = memory.u64(encoding("CompressedOops", "_narrow_oop.", "_base"));
    referenceShift = memory.i32(encoding("CompressedOops", "_narrow_oop.", "_shift"));
    long heap = memory.u64(structs.address("Universe::_collectedHeap"));
    isPaused =
        heap + structs.offset("CollectedHeap::_is_stw_gc_active", "CollectedHeap::_is_gc_active");
    collections = heap + structs.offset("CollectedHeap::_total_collections");
  }

  private long encoding(String type, String group, String field) {
    String newest = type + "::" + field;
    String older = type + "::" + group + field;
    return structs.address(
        structs.has(newest) ? newest : structs.has(older) ? older : "Universe::" + group + field);
  }

  /**
   * Reads afresh.
   *
   * @throws StaleException if a collector's pause overlaps the reading
   */
  <T> T betweenPauses(Supplier<T> reading) {
    long before = collectionsSoFar();
    T result = reading.get();
    memory.require(collectionsSoFar() == before, collections);
    return result;
  }

  private long collectionsSoFar() {
    memory.refresh();
    memory.require(memory.u8(isPaused) == 0, isPaused);
    return memory.i32(collections);
  }

  /**
   * Where objects of a class have a field that the JVM itself uses.
   *
   * @param holder as the JVM's source calls the class, such as {@code java_lang_Thread}
   * @throws StaleException if the JVM has not loaded the class yet, or libjvm has no symbol table
   */
  int fieldOffset(String holder, String field) {
    int offset = variable(holder, "_" + field + "_offset");
    offset = offset != 0 ? offset : variable(holder, field + "_offset");
    memory.require(offset > 0, 0);
    return offset;
  }

  /** The value of one of libjvm's static integers, or 0 if there is none of this name. */
  int variable(String holder, String variable) {
    String symbol = "_ZN" + holder.length() + holder + variable.length() + variable + "E";
    long address = library.addressOf(symbol, Integer.BYTES);
    return address == 0 ? 0 : memory.i32(address);
  }

  /** The object that a field at this address refers to, or 0. */
  long referenceAt(long field) {
    if (!narrowReferences) {
      return rootAt(field);
    }
    long narrow = Integer.toUnsignedLong(memory.i32(field));
    return narrow == 0 ? 0 : newestCopy(referenceBase + (narrow << referenceShift));
  }

  /** The same for a reference outside the heap, which is never narrow. */
  long rootAt(long slot) {
    long reference = memory.u64(slot);
    return coloured != null ? coloured.addressOf(reference) : newestCopy(reference);
  }

  private long newestCopy(long object) {
    long header = forwardsInHeaders && object != 0 ? memory.u64(object) : 0;
    return (header & FORWARDED) == FORWARDED ? header & ~FORWARDED : object;
  }

  /** As the JVM spells it, such as {@code java/lang/Thread}. */
  String classNameOf(long object) {
    long klass;
    if (narrowClasses) {
      long narrow =
          compactHeaders
              ? memory.u64(object) >>> COMPACT_CLASS_SHIFT
              : Integer.toUnsignedLong(memory.i32(object + Long.BYTES));
      long base = memory.u64(encoding("CompressedKlassPointers", "_narrow_klass.", "_base"));
      int shift = memory.i32(encoding("CompressedKlassPointers", "_narrow_klass.", "_shift"));
      klass = base + (narrow << shift);
    } else {
      klass = memory.u64(object + Long.BYTES);
    }
    return new Symbols(memory, structs).text(memory.u64(klass + structs.offset("Klass::_name")));
  }

  /** The start of a string, up to {@link #LONGEST_TEXT} characters. */
  String textOf(long string) {
    long array = referenceAt(string + fieldOffset("java_lang_String", "value"));
    int lengthField = compactHeaders ? 8 : narrowClasses ? 12 : 16;
    int start = lengthField + Integer.BYTES;
    if (structs.release() < FIRST_RELEASE_WITH_TIGHT_ARRAYS) {
      start = Math.ceilDiv(start, Long.BYTES) * Long.BYTES;
    }
    long size = memory.i32(array + lengthField);
    memory.require(size >= 0, array);
    boolean isOfChars = structs.release() == 8;
    boolean isWide = isOfChars || memory.u8(string + fieldOffset("java_lang_String", "coder")) != 0;
    size = Math.min(isOfChars ? 2 * size : size, isWide ? 2 * LONGEST_TEXT : LONGEST_TEXT);
    return new String(memory.cached(array + start, (int) size), isWide ? UTF_16LE : ISO_8859_1);
  }
}
