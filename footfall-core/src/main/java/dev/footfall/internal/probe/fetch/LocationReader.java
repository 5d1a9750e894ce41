package dev.footfall.internal.probe.fetch;

import dev.footfall.internal.bytes.Bytes;
import dev.footfall.internal.bytes.Cursor;
import dev.footfall.internal.dwarf.Attribute;
import dev.footfall.internal.dwarf.Die;
import dev.footfall.internal.dwarf.Op;
import dev.footfall.internal.dwarf.Unit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a DWARF location expression on {@link Fetch}es in the place of numbers. */
final class LocationReader {
  private static final int MAX_SIZE = 1024;
  private static final String TOO_INVOLVED = "is computed in a way that the kernel cannot follow";

  private final Point point;
  private final Unit unit;
  private final Cursor in;
  private final boolean mayUseFrameBase;
  private final Deque<Fetch> stack = new ArrayDeque<>();
  private final List<Storage.Piece> pieces = new ArrayList<>();
  private @Nullable Storage settled;

  private LocationReader(Point point, Unit unit, Bytes expression, boolean mayUseFrameBase) {
    this.point = point;
    this.unit = unit;
    this.in = expression.cursor(0);
    this.mayUseFrameBase = mayUseFrameBase;
  }

  static Storage storageOf(Die variable, Point point) {
    Die constant = variable.holderOf(Attribute.CONST_VALUE);
    if (constant.has(Attribute.CONST_VALUE) && constant.block(Attribute.CONST_VALUE) == null) {
      return new Storage.Computed(Fetch.constant(constant.number(Attribute.CONST_VALUE, 0)));
    }
    Bytes expression = variable.firstLocationAt(Attribute.LOCATION, point.address());
    return expression == null
        ? Storage.Missing.OPTIMIZED_OUT
        : new LocationReader(point, variable.unit(), expression, true).run();
  }

  /** Whether a variable has one place in the frame for good, as in code that is not optimized. */
  static boolean isFixedInFrame(Die variable) {
    Bytes expression = variable.block(Attribute.LOCATION);
    int first = expression == null || expression.size() == 0 ? 0 : expression.u8(0);
    return first == Op.FBREG || (first >= Op.BREG0 && first < Op.REGX);
  }

  private Storage run() {
    if (in.remaining() > MAX_SIZE) {
      throw new Unavailable(TOO_INVOLVED);
    }
    while (in.hasRemaining()) {
      step(in.u8());
    }
    return pieces.isEmpty() ? finishPiece() : new Storage.Pieces(pieces);
  }

  private void step(int operation) {
    switch (operation) {
      case Op.ADDR -> stack.push(point.variableAt(in.u64()));
      case Op.ADDRX, Op.GNU_ADDR_INDEX ->
          stack.push(point.variableAt(unit.indexedAddress(in.uleb128())));
      case Op.DEREF -> stack.push(pop().load());
      case Op.CONSTU -> stack.push(Fetch.constant(in.uleb128()));
      case Op.CONSTS -> stack.push(Fetch.constant(in.sleb128()));
      case Op.PLUS, Op.MINUS -> add(operation == Op.PLUS ? 1 : -1);
      case Op.PLUS_UCONST -> stack.push(pop().plus(in.uleb128()));
      case Op.REGX -> inRegister(in.uleb128());
      case Op.BREGX -> stack.push(register(in.uleb128()).plus(in.sleb128()));
      case Op.FBREG -> stack.push(frameBase().plus(in.sleb128()));
      case Op.CALL_FRAME_CFA -> stack.push(point.requiredFrameAddress());
      case Op.STACK_VALUE -> settled = new Storage.Computed(pop());
      case Op.PIECE -> pieces.add(new Storage.Piece(finishPiece(), in.uleb128()));
      case Op.ENTRY_VALUE, Op.GNU_ENTRY_VALUE -> entryValue(in.slice(in.uleb128()));
      case Op.GNU_UNINIT -> {}
      default -> stepWithinRange(operation);
    }
  }

  private void stepWithinRange(int operation) {
    if (operation >= Op.CONST1U && operation <= Op.CONST8S) {
      int size = 1 << ((operation - Op.CONST1U) / 2);
      int unused = (operation - Op.CONST1U) % 2 == 1 ? Long.SIZE - size * Byte.SIZE : 0;
      stack.push(Fetch.constant(in.unsigned(size) << unused >> unused));
    } else if (operation >= Op.LIT0 && operation < Op.REG0) {
      stack.push(Fetch.constant(operation - (long) Op.LIT0));
    } else if (operation >= Op.REG0 && operation < Op.BREG0) {
      inRegister(operation - (long) Op.REG0);
    } else if (operation >= Op.BREG0 && operation < Op.REGX) {
      stack.push(register(operation - (long) Op.BREG0).plus(in.sleb128()));
    } else {
      throw new Unavailable(TOO_INVOLVED);
    }
  }

  private void add(int sign) {
    Fetch right = pop();
    if (!right.isConstant()) {
      throw new Unavailable(TOO_INVOLVED);
    }
    stack.push(pop().plus(sign * right.addend()));
  }

  /** A piece that cannot be fetched does not spoil the others. */
  private void inRegister(long number) {
    try {
      settled = new Storage.Computed(register(number));
    } catch (Unavailable e) {
      settled = new Storage.Missing(String.valueOf(e.getMessage()));
    }
  }

  private void entryValue(Bytes expression) {
    int operation = expression.size() == 1 ? expression.u8(0) : 0;
    if (point.stage() != Point.Stage.ENTRY || operation < Op.REG0 || operation >= Op.BREG0) {
      throw new Unavailable("has been overwritten by then");
    }
    stack.push(register(operation - (long) Op.REG0));
  }

  private Fetch frameBase() {
    Die function = mayUseFrameBase && !point.scopes().isEmpty() ? point.scopes().getFirst() : null;
    Bytes expression =
        function == null ? null : function.locationAt(Attribute.FRAME_BASE, point.address());
    if (expression == null) {
      throw new Unavailable(TOO_INVOLVED);
    }
    boolean isRegister = expression.size() > 0 && expression.u8(0) != Op.CALL_FRAME_CFA;
    if (isRegister && point.stage() != Point.Stage.BODY && point.stage() != Point.Stage.ENTRY) {
      throw new Unavailable("is in a frame that is gone by then");
    }
    Storage base = new LocationReader(point, unit, expression, false).run();
    return base instanceof Storage.InMemory(Fetch address) ? address : base.number();
  }

  private Storage finishPiece() {
    Storage storage = settled;
    if (storage == null) {
      storage = stack.isEmpty() ? Storage.Missing.OPTIMIZED_OUT : new Storage.InMemory(stack.pop());
    }
    settled = null;
    stack.clear();
    return storage;
  }

  private Fetch register(long number) {
    return point.registers().byDwarfNumber(number);
  }

  private Fetch pop() {
    if (stack.isEmpty()) {
      throw new Unavailable(TOO_INVOLVED);
    }
    return stack.pop();
  }
}
