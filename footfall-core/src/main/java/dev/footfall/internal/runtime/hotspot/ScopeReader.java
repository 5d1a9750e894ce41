package dev.footfall.internal.runtime.hotspot;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.footfall.internal.runtime.hotspot.BlobLayout.Range;
import dev.footfall.internal.runtime.hotspot.BlobLayout.Tables;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Decodes the side tables of one compiled method. */
final class ScopeReader {
  private static final int NO_SCOPE = 0;
  private static final int MAX_INLINE_DEPTH = 1000;
  private static final int HANDLER_ENTRY_SIZE = 3 * Integer.BYTES;
  private static final int NULL_CHECK_ENTRY_SIZE = 2 * Integer.BYTES;

  private final VmMemory memory;
  private final MethodReader methods;
  private final int release;
  private final Tables tables;
  private final int codeSize;
  private final IntObjectHashMap<Scope> decoded = new IntObjectHashMap<>();
  private boolean betweenSafepoints;

  ScopeReader(VmMemory memory, MethodReader methods, int release, Tables tables, int codeSize) {
    this.memory = memory;
    this.methods = methods;
    this.release = release;
    this.tables = tables;
    this.codeSize = codeSize;
  }

  ScopeTable scopes(VmStructs structs) {
    int placeSize = structs.size("PcDesc");
    int endField = structs.offset("PcDesc::_pc_offset");
    int scopeField = structs.offset("PcDesc::_scope_decode_offset");
    Range places = tables.places();
    long claimed = places.size() / placeSize;
    memory.require(claimed >= 0 && claimed <= 2L * codeSize + 2, places.start());
    int[] ends = new int[(int) claimed];
    Scope[] scopes = new Scope[ends.length];
    int count = 0;
    for (int i = 0; i < ends.length; i++) {
      long place = places.start() + (long) i * placeSize;
      Scope scope = decode(memory.i32(place + scopeField), 0);
      if (scope != null) {
        ends[count] = memory.i32(place + endField);
        memory.require(ends[count] > (count == 0 ? -1 : ends[count - 1]), place);
        scopes[count++] = scope;
      }
    }
    return new ScopeTable(
        Arrays.copyOf(ends, count), Arrays.copyOf(scopes, count), !betweenSafepoints);
  }

  List<Integer> catchOffsets() {
    TreeSet<Integer> offsets = new TreeSet<>();
    addHandlers(tables.handlers(), offsets);
    addNullChecks(tables.nullChecks(), offsets);
    return List.copyOf(offsets.subSet(0, codeSize));
  }

  /** Groups of (bci, offset, depth), each led by (count, offset of the call, 0). */
  private void addHandlers(Range table, Set<Integer> offsets) {
    int leftInGroup = 0;
    for (long at = table.start(); at + HANDLER_ENTRY_SIZE <= table.end(); ) {
      if (leftInGroup == 0) {
        leftInGroup = memory.i32(at);
      } else {
        offsets.add(memory.i32(at + Integer.BYTES));
        leftInGroup--;
      }
      at += HANDLER_ENTRY_SIZE;
    }
  }

  /** A count, then pairs of (offset that may fault, offset to go on at). */
  private void addNullChecks(Range table, Set<Integer> offsets) {
    int count = table.size() > 0 ? memory.i32(table.start()) : 0;
    memory.require((long) count * NULL_CHECK_ENTRY_SIZE <= table.size(), table.start());
    for (long i = 1; i <= count; i++) {
      offsets.add(memory.i32(table.start() + i * NULL_CHECK_ENTRY_SIZE));
    }
  }

  /**
   * A scope starts with its caller's position, its method's number from 1, its bci plus 1, and the
   * position of its locals, which only a safepoint has.
   */
  private @Nullable Scope decode(int position, int depth) {
    Scope scope = decoded.get(position);
    if (scope != null || position == NO_SCOPE) {
      return scope;
    }
    long address = tables.scopes().start() + position;
    memory.require(
        position > 0 && address < tables.scopes().end() && depth < MAX_INLINE_DEPTH, address);
    PackedStream stream = new PackedStream(memory, release, address);
    int callerPosition = stream.unsigned();
    long slot = tables.metadata().start() + (stream.unsigned() - 1L) * Long.BYTES;
    int bci = stream.unsigned() + Scope.ENTRY;
    memory.require(slot >= tables.metadata().start() && slot < tables.metadata().end(), address);
    long method = memory.u64(slot);
    betweenSafepoints = betweenSafepoints || (stream.unsigned() == 0 && methods.hasLocals(method));
    scope = new Scope(methods.ofCompiledCode(method), bci, decode(callerPosition, depth + 1));
    decoded.put(position, scope);
    return scope;
  }
}
