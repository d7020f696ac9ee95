//! What random trees are made of: nodes as text, with holes that the grower fills.
//!
//! | Hole | Filled with |
//! |---|---|
//! | `$node` | Any node that may stand where its parent does |
//! | `$brief` | A node that may stand where there is only one tick |
//! | `$detached` | A `$brief` node that names no key of an ancestor |
//! | `$data` | A leaf that writes a key or logs |
//! | `$test` | A condition |
//! | `$action`, `$condition` | A leaf that plays results of its own |
//! | `$subtree`, `$ported` | The name of a new tree, without ports or with them |
//! | `$both` | The name of a new tree with both ports and the blackboard |
//! | `$new` | The name of a new `i32` key, which the node's children may use |
//! | `$key`, `$number` | An `i32` key; that, a small literal or a constant |
//! | `$time` | A duration of a few ticks at most |

/// Nodes with children, which never wait unless a child does.
pub const BRANCHES: &[&str] = &[
    "Sequence[$node, $node, $node]",
    "Sequence[$data, $node, $data]",
    "Fallback[Invert< $data >, $node]",
    "Fallback[$node, $node, $node]",
    "ResumingSequence[$node, $node, $node]",
    "ReactiveSequence[$node, $node, $node]",
    "ReactiveSequence[$test, $node]",
    "ReactiveSelector[$node, $node, $node]",
    "ReactiveSelector(halt_first: true)[Sequence[$test, $node], $node, $node]",
    "ReactiveSequence(halt_first: true, every: $time)[$node, $node, $node]",
    "ReactiveSelector(every: $time)[$node, $node]",
    "ReactiveSwitch(every: $time)[Case[$test, $node], $node]",
    "ReactiveSequence[$test, builtin::Uninterruptible< $node >, $node]",
    "builtin::Uninterruptible< $node >",
    "IfElse[$node, $node, $node]",
    "Switch[Case[$node, $node], $node]",
    "Switch[Case[$test, $node], Case[$node, $node]]",
    "ReactiveSwitch[Case[$test, $node], $node]",
    "ReactiveSwitch[Case[$test, Once< $node >], Case[$test, Cooldown($time)< $node >]]",
    "Parallel[$node, $node]",
    "Parallel(need: 2)[$node, $node, $node]",
    "Race[$node, $node]",
    "FirstToEnd[$node, $node]",
    "ReactiveParallel[$data, $node, $node]",
    "Rotate[$node, $node, $node]",
    "RandomChoice[$node, $node]",
    "RandomChoice(weights: [$key, 1])[$node, $node]",
    "Best[Score(noise)< $node >, Score($number)< $node >]",
    "Best(margin: 1)[Score($key)< $node >, Score(noise)< $node >, Score(1.5)< $node >]",
    "Best(fallback: true)[Score(noise)< $node >, Score($number)< $node >, Score(1.5)< $node >]",
    "Best(every: $time, fallback: true)[Score(noise)< $node >, Score($key)< $node >]",
    "Finally[$node, $brief]",
    "Finally[$node, $data]",
    "Invert< $node >",
    "ForceSuccess< $node >",
    "ForceFailure< $node >",
    "Repeat($number, burst: true)< $node >",
    "Retry(2, burst: true)< $node >",
    "ForEach(list, => $key)< $node >",
    "Filter([1, 2, 3], => $key, => list)< $node >",
    "Timeout($time)< $node >",
    "Cooldown($time, after: Any)< $node >",
    "Cooldown($time, after: Failure)< $node >",
    "Once< $node >",
    "Fresh< $node >",
    "Fresh< Sequence[Once< $node >, Rotate[$node, $node]] >",
    "With(let $new: i32 = noise)< $node >",
    "With(let $new: i32 = maybe?)< Sequence[$node, add(1, => $key), $node] >",
    "Assert(\"it failed\")< $node >",
    "Subtree< $subtree >",
    "$ported($number, noise, => level, => maybe)",
    "$both($number, => own)",
    "$both($key)",
    "Subtree< $both(noise, => spare) >",
    "Patience($number)< $node >",
    "Backwards[$node, $node]",
    "Juggle[$node, $node, $node]",
    "aki::Sequence[$node, $node, $node]",
    "aki::Sequence[$test, $node]",
    "aki::Selector[$test, $node, $node]",
    "aki::Conditional(evaluateOnRunning: true)[$test, $node]",
    "aki::Rotator(resetOnAbort: true)[$node, $node]",
    "aki::ReturnSuccess< $node >",
    "behavior3::Parallel[$data, $data, $node, $node]",
    "behavior3::Once< $node >",
    "behavior3::Watchdog[$brief, $node, $brief]",
    "behavior3::Delay($time, let $new: i32 = noise, slots: 2)< $detached >",
    "behavior3::Listen(\"call\", arg0 => level)< $detached >",
    "behavior3::Listen(\"call\", let $new: i32 = noise, target => maybe)< $detached >",
    "behavior3::Listen(\"treeInterrupted\")< $detached >",
    "behavior3::Listen(\"treeAfterTicked\")< $detached >",
];

/// Nodes with children, which wait by themselves.
pub const WAITING_BRANCHES: &[&str] = &[
    "Repeat(2)< $node >",
    "Retry($number)< $node >",
    "UntilSuccess< $node >",
    "UntilFailure< $node >",
    "Forever< $node >",
    "RepeatUntilSuccess(2)< $node >",
    "RepeatUntilFailure< $node >",
    "builtin::Every($time)< $node >",
    "ReactiveSelector(halt_first: true)[Invert< $node >, Wait(1s)]",
    "Delay($time)< $node >",
    "Cooldown($time, wait: true)< $node >",
    "Race[Listen::<i32>(=> $key)< $brief >, $node]",
    "Timeout(40ms)< Listen::<i32>(is: 1)< $brief > >",
    "behavior3::Repeat< $node >",
    "behavior3::AlwaysRunning< $node >",
];

/// Leaves that end at once. None can overflow a key, which is a panic in one back end and a fault in the other.
pub const DATA: &[&str] = &[
    "Let(($key + 1) % 4, => $key)",
    "add($number, => $key)",
    "halve($number, => $key, err => maybe)",
    "GetField(stock[noise], => $key)",
    "SetField($number, => stock[noise])",
    "Index(list, $key, => maybe)",
    "RandomIndex(list, => $key)",
    "Push($number, => list)",
    "Concat(list, [2], => list)",
    "Random(0, $number, => $key)",
    "behavior3::Math(Average, [$key, 2], => real)",
    "behavior3::Math(RandInt, [0, $key], => real)",
    "Now(=> when)",
    "Log(\"{$key}\")",
];

/// Leaves that wait.
pub const WAITING_LEAVES: &[&str] = &[
    "Wait($time)",
    "Wait(pause)",
    "Wait(20ms, jitter: 10ms)",
    "aki::TimeWait($time)",
    "WaitFor::<i32>(=> $key)",
    "WaitFor::<i32>(is: 1)",
    "behavior3::WaitForEvent(\"call\")",
];

/// Conditions.
pub const TESTS: &[&str] = &[
    "$condition",
    "Invert< $condition >",
    "Sequence[$condition, Check($key != 1)]",
    "Selector[IsNull(maybe), $condition]",
    "Check($key < noise)",
    "NotNull(maybe)",
    "Includes(list, noise)",
    "Succeed",
    "Fail",
];

/// Steps are a multiple of 5 ms apart, so some fall exactly on a deadline.
pub const TIMES: &[&str] = &["0ms", "10ms", "15ms", "30ms", "REST"];

/// The ports of each `$ported` tree. Most stand in for the blackboard's keys of the same names.
pub const PORTS: &str = "(given: i32, noise: i32, level: &mut i32, maybe: &mut Option<i32>)";

/// A shape that holds one of these words cannot stand in a tree with ports.
pub const NEED_BLACKBOARD: &[&str] = &["list", "stock", "real", "when", "pause", "$subtree", "$both"];

/// What follows the name of each `$both` tree. Its `level` hides the blackboard's.
pub const PORTS_AND_BLACKBOARD: &str = "(given: i32, level: &mut i32 = FEW) for Keys";

/// The key that `$both` trees write through a port. They may not also name it, so only the outermost tree does.
pub const SPARE_KEY: &str = "spare";

/// What each tree declares.
pub const DECLARATIONS: &str = "const FEW: i32 = 2; const REST: Duration = 20ms; let own: i32 = FEW - 1;";
