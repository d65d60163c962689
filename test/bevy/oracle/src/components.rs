//! The components of a program, and bundles of them that are chosen at run time.

use crate::program::Kind;
use crate::state::{program, state};
use bevy_ecs::{
    bundle::DynamicBundle,
    component::{ComponentId, Components, ComponentsRegistrator, Mutable, RequiredComponentsRegistrator, StorageType},
    prelude::*,
    ptr::{MovingPtr, OwningPtr},
};
use std::{any::TypeId, mem::MaybeUninit};

/// `Tag` and `A` to `D`, by their place in `Kind`.
pub struct Plain<const K: usize>(pub u32);

impl<const K: usize> Component for Plain<K> {
    const STORAGE_TYPE: StorageType = StorageType::Table;
    type Mutability = Mutable;

    // What `#[require(...)]` expands to.
    fn register_required_components(_: ComponentId, required: &mut RequiredComponentsRegistrator) {
        fn need<const K: usize, const N: usize>(required: &mut RequiredComponentsRegistrator) {
            required.register_required(|| Plain::<N>((100 + 10 * K + N) as u32));
        }
        let by_kind = [need::<K, 0>, need::<K, 1>, need::<K, 2>, need::<K, 3>];
        for rule in program().requires.iter().filter(|rule| rule.component as usize == K) {
            by_kind[rule.needs as usize](required);
        }
    }
}

#[derive(Component)]
#[relationship(relationship_target = LikedBy)]
pub struct Likes(pub Entity);

#[derive(Component)]
#[relationship_target(relationship = Likes)]
pub struct LikedBy(Vec<Entity>);

/// Evaluates `$body` with `$T` as the component type of `$kind`.
macro_rules! with_type {
    ($kind:expr, $T:ident => $body:expr) => {
        with_type!($kind, $T, $body, Tag Plain<0>, A Plain<1>, B Plain<2>, C Plain<3>, D Plain<4>,
            ChildOf ChildOf, Children Children, Likes Likes, LikedBy LikedBy)
    };
    ($kind:expr, $T:ident, $body:expr, $($name:ident $type:ty),*) => {
        match $kind {
            $(Kind::$name => { type $T = $type; $body })*
        }
    };
}
pub(crate) use with_type;

pub fn id_of(world: &World, kind: Kind) -> ComponentId {
    with_type!(kind, T => world.component_id::<T>()).expect("every component is registered up front")
}

pub fn target_of(world: &World, source: Entity, link: Kind) -> Option<Entity> {
    match link {
        Kind::ChildOf => world.get::<ChildOf>(source).map(|link| link.0),
        _ => world.get::<Likes>(source).map(|link| link.0),
    }
}

pub fn sources_of(world: &World, target: Entity, link: Kind) -> Option<Vec<Entity>> {
    match link {
        Kind::ChildOf => world.get::<Children>(target).map(|list| list.to_vec()),
        _ => world.get::<LikedBy>(target).map(|list| list.0.clone()),
    }
}

#[derive(Clone, Copy)]
pub enum Value {
    Number(u32),
    Target(Entity),
}
pub type Values = Vec<(Kind, Value)>;

/// Bevy knows a bundle by its type, so each list of components that a program uses borrows one `Shape<N>` for that
/// run. A bundle then takes the same path through Bevy as a tuple would.
pub struct Shape<const N: usize>(pub Values);

pub fn shape_of(kinds: Vec<Kind>) -> usize {
    state(|s| {
        s.shapes.iter().position(|known| *known == kinds).unwrap_or_else(|| {
            s.shapes.push(kinds);
            s.shapes.len() - 1
        })
    })
}

/// Evaluates `$body` with `$N` as the number of the `Shape` of the components in `$kinds`.
macro_rules! with_shape {
    ($kinds:expr, $N:ident => $body:expr) => {
        with_shape!($kinds, $N, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29
            30 31 32 33 34 35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63)
    };
    ($kinds:expr, $N:ident, $body:expr, $($n:literal)*) => {
        match shape_of($kinds) {
            $($n => { const $N: usize = $n; $body })*
            _ => panic!("the program uses more bundle shapes than `with_shape!` lists"),
        }
    };
}
pub(crate) use with_shape;

// SAFETY: `with_shape!` gives `Shape<N>` the values of exactly `shapes[N]`, in order, and `shapes[N]` is fixed for
// the life of the world. So the ids here and the values in `get_components` agree.
unsafe impl<const N: usize> Bundle for Shape<N> {
    fn component_ids(components: &mut ComponentsRegistrator) -> impl Iterator<Item = ComponentId> + use<N> {
        let kinds = state(|s| s.shapes[N].clone());
        let register = |kind| with_type!(kind, T => components.register_component::<T>());
        kinds.into_iter().map(register).collect::<Vec<_>>().into_iter()
    }

    fn get_component_ids(components: &Components) -> impl Iterator<Item = Option<ComponentId>> {
        let kinds = state(|s| s.shapes[N].clone());
        kinds.into_iter().map(|kind| with_type!(kind, T => components.get_id(TypeId::of::<T>())))
    }
}

impl<const N: usize> DynamicBundle for Shape<N> {
    type Effect = ();

    unsafe fn get_components(shape: MovingPtr<'_, Self>, take: &mut impl FnMut(StorageType, OwningPtr<'_>)) {
        hand_over(shape.read().0, &mut |value| take(StorageType::Table, value));
    }

    unsafe fn apply_effect(_: MovingPtr<'_, MaybeUninit<Self>>, _: &mut EntityWorldMut) {}
}

fn hand_over(values: Values, take: &mut dyn FnMut(OwningPtr<'_>)) {
    for value in values {
        match value {
            (Kind::Tag, Value::Number(n)) => OwningPtr::make(Plain::<0>(n), &mut *take),
            (Kind::A, Value::Number(n)) => OwningPtr::make(Plain::<1>(n), &mut *take),
            (Kind::B, Value::Number(n)) => OwningPtr::make(Plain::<2>(n), &mut *take),
            (Kind::C, Value::Number(n)) => OwningPtr::make(Plain::<3>(n), &mut *take),
            (Kind::D, Value::Number(n)) => OwningPtr::make(Plain::<4>(n), &mut *take),
            (Kind::ChildOf, Value::Target(target)) => OwningPtr::make(ChildOf(target), &mut *take),
            (Kind::Likes, Value::Target(target)) => OwningPtr::make(Likes(target), &mut *take),
            (kind, _) => panic!("{kind:?} cannot be inserted with that value"),
        }
    }
}
