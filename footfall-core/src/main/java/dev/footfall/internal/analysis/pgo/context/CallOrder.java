package dev.footfall.internal.analysis.pgo.context;

import dev.footfall.internal.tables.PairCounts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Puts callers before their callees. In a cycle, the hottest calls decide. */
final class CallOrder {
  private static final int UNSEEN = 0;
  private static final int DONE = Integer.MAX_VALUE;

  private static final class Function {
    final String name;
    final Map<String, Call> calls = new TreeMap<>();

    /** Tarjan's numbers: when it was reached, and the earliest that it leads back to. */
    int reached = UNSEEN;

    int earliest;

    /** The function that stands for its cycle, and for its part of the cycle's spanning tree. */
    Function cycle = this;

    Function group = this;
    int callersLeft;

    Function(String name) {
      this.name = name;
    }

    Function group() {
      Function top = this;
      while (!top.group.equals(top)) {
        top.group = top.group.group;
        top = top.group;
      }
      return top;
    }
  }

  private static final class Call {
    final Function caller;
    final Function callee;
    long count;
    boolean decides;

    Call(Function caller, Function callee) {
      this.caller = caller;
      this.callee = callee;
    }
  }

  private record Visit(Function function, Iterator<Call> calls) {}

  private final List<String> calleesFirst = new ArrayList<>();
  private final Deque<Function> open = new ArrayDeque<>();
  private int clock;

  private CallOrder() {}

  /** Calls that are no more than {@code coldCount} are left out, unless that is 0. */
  static List<String> of(ContextTree tree, long coldCount) {
    CallOrder order = new CallOrder();
    Collection<Function> functions = graph(tree);
    if (coldCount > 0) {
      functions.forEach(function -> function.calls.values().removeIf(c -> c.count <= coldCount));
    }
    for (Function function : functions) {
      if (function.reached == UNSEEN) {
        order.search(function);
      }
    }
    return order.calleesFirst.reversed();
  }

  private static Collection<Function> graph(ContextTree tree) {
    Map<String, Function> functions = new HashMap<>();
    for (ContextNode node : tree.nodes()) {
      Function callee = functions.computeIfAbsent(node.function(), Function::new);
      ContextNode above = node.caller();
      if (above != null) {
        Function caller = functions.computeIfAbsent(above.function(), Function::new);
        Call call = caller.calls.computeIfAbsent(callee.name, _ -> new Call(caller, callee));
        if (node.profile != null && above.profile != null) {
          call.count = PairCounts.sum(call.count, node.profile.callsFrom(above.profile));
        }
      }
    }
    return new TreeMap<>(functions).values();
  }

  /** Tarjan's search for cycles, with a stack of its own, as calls can go very deep. */
  private void search(Function start) {
    Deque<Visit> path = new ArrayDeque<>(List.of(reach(start)));
    while (!path.isEmpty()) {
      Function function = path.getFirst().function;
      if (path.getFirst().calls.hasNext()) {
        Function callee = path.getFirst().calls.next().callee;
        if (callee.reached == UNSEEN) {
          path.push(reach(callee));
        } else {
          function.earliest = Math.min(function.earliest, callee.reached);
        }
        continue;
      }
      path.pop();
      if (function.earliest == function.reached) {
        closeCycle(function);
      } else {
        Function caller = path.getFirst().function;
        caller.earliest = Math.min(caller.earliest, function.earliest);
      }
    }
  }

  private Visit reach(Function function) {
    function.reached = ++clock;
    function.earliest = clock;
    open.push(function);
    return new Visit(function, function.calls.values().iterator());
  }

  private void closeCycle(Function first) {
    List<Function> members = new ArrayList<>();
    while (first.reached != DONE) {
      Function member = open.pop();
      member.reached = DONE;
      member.cycle = first;
      members.add(member);
    }
    for (Function member : members.size() == 1 ? members : callersFirst(members).reversed()) {
      calleesFirst.add(member.name);
    }
  }

  /** Orders a cycle by its spanning tree of the hottest calls. */
  private static List<Function> callersFirst(List<Function> cycle) {
    List<Call> calls = new ArrayList<>();
    cycle.forEach(member -> calls.addAll(member.calls.values()));
    calls.removeIf(call -> !call.callee.cycle.equals(call.caller.cycle));
    calls.sort((a, b) -> Long.compare(b.count, a.count));
    for (Call call : calls) {
      call.decides = !call.caller.group().equals(call.callee.group());
      if (call.decides) {
        call.callee.group().group = call.caller.group();
        call.callee.callersLeft++;
      }
    }
    List<Function> order = new ArrayList<>();
    calls.stream()
        .map(c -> c.caller)
        .filter(f -> f.callersLeft == 0)
        .distinct()
        .forEach(order::add);
    for (int i = 0; i < order.size(); i++) {
      for (Call call : order.get(i).calls.values()) {
        if (call.decides && --call.callee.callersLeft == 0) {
          order.add(call.callee);
        }
      }
    }
    return order;
  }
}
