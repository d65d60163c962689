//! The JSON form of a program. `../../program.ts` says what each field means.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub enum Kind {
    Tag,
    A,
    B,
    C,
    D,
    ChildOf,
    Children,
    Likes,
    LikedBy,
}

impl Kind {
    pub const ALL: [Kind; 9] = {
        use Kind::*;
        [Tag, A, B, C, D, ChildOf, Children, Likes, LikedBy]
    };
}

/// A lifecycle phase or an event: whatever a callback can listen to.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
pub enum Signal {
    Add,
    Insert,
    Replace,
    Remove,
    Despawn,
    Ping,
    Poke,
    Hit,
    Gossip,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Relative {
    This,
    Parent,
    Child,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged)]
pub enum Who {
    Index(i32),
    Relative(Relative),
}

#[derive(Deserialize)]
pub struct Part {
    pub component: Kind,
    #[serde(default)]
    pub value: u32,
    pub target: Option<Who>,
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "camelCase")]
pub enum Op {
    Spawn { parts: Vec<Part> },
    SpawnBatch { count: usize, parts: Vec<Part> },
    Insert { parts: Vec<Part> },
    InsertIfNew { parts: Vec<Part> },
    Remove { components: Vec<Kind> },
    Despawn,
    Trigger { event: Signal, value: u32 },
    Set { component: Kind, value: u32 },
    Run { steps: Vec<Step> },
    Flush,
    Observe { on: Signal, components: Vec<Kind>, steps: Vec<Step> },
    Detach { observer: usize },
    Bump,
    Stop,
}

#[derive(Deserialize)]
pub struct Step {
    #[serde(flatten)]
    pub op: Op,
    pub entity: Option<Who>,
    #[serde(default)]
    pub queued: bool,
}

#[derive(Deserialize)]
pub struct Hook {
    pub component: Kind,
    pub on: Signal,
    pub steps: Vec<Step>,
}

#[derive(Deserialize)]
pub struct Requirement {
    pub component: Kind,
    pub needs: Kind,
}

#[derive(Deserialize)]
pub struct Program {
    pub order: Vec<Kind>,
    pub requires: Vec<Requirement>,
    pub hooks: Vec<Hook>,
    pub fuel: u32,
    pub steps: Vec<Step>,
}

impl Op {
    pub fn parts(&self) -> &[Part] {
        match self {
            Op::Spawn { parts } | Op::SpawnBatch { parts, .. } | Op::Insert { parts } | Op::InsertIfNew { parts } => {
                parts
            }
            _ => &[],
        }
    }

    pub fn describe(&self) -> String {
        let list = |kinds: &[Kind]| kinds.iter().map(|kind| format!(" {kind:?}")).collect::<String>();
        match self {
            Op::Spawn { .. } => "spawn".into(),
            Op::SpawnBatch { count, .. } => format!("spawnBatch {count}"),
            Op::Insert { .. } => "insert".into(),
            Op::InsertIfNew { .. } => "insertIfNew".into(),
            Op::Remove { components } => format!("remove{}", list(components)),
            Op::Despawn => "despawn".into(),
            Op::Trigger { event, value } => format!("trigger {event:?}:{value}"),
            Op::Set { component, value } => format!("set {component:?}:{value}"),
            Op::Run { .. } => "run".into(),
            Op::Flush => "flush".into(),
            Op::Observe { on, components, .. } => format!("observe {on:?}{}", list(components)),
            Op::Detach { observer } => format!("detach {observer}"),
            Op::Bump => "bump".into(),
            Op::Stop => "stop".into(),
        }
    }
}
