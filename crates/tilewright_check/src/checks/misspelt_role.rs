use std::collections::BTreeMap;

use tilewright_import::Policy;
use tilewright_level::{
    Code, Definitions, Diagnostic, Holder, Marker, Role, Source, is_one_letter_off, is_slip,
    looks_like, nearest,
};

/// Any name is a role, so a slip in one that has a meaning is otherwise silent.
pub(super) fn check(definitions: &Definitions, policy: &Policy) -> Vec<Diagnostic> {
    let mut declared = BTreeMap::<&Role, &Source>::new();
    let of_tiles = definitions.tilesets.iter().flat_map(|tileset| tileset.tiles.values());
    let of_tiles = of_tiles.map(|tile| (&tile.roles, &tile.source));
    let of_values = definitions
        .legends
        .iter()
        .flat_map(|legend| legend.entries.values().map(|entry| (&entry.roles, &legend.source)));
    for (roles, source) in of_tiles.chain(of_values) {
        roles.iter().for_each(|role| _ = declared.entry(role).or_insert(source));
    }
    let built_in = Marker::ALL.map(Marker::name).into_iter().chain(Role::WALLS).map(Role::new);
    let of_game = definitions.game_types.components.iter().filter(|known| known.on == Holder::Cell);
    let of_game = of_game.map(|known| Role::new(&known.class));
    let known: Vec<_> = built_in
        .chain(policy.roles().iter().chain(definitions.path_roles.keys()).cloned())
        .chain(of_game)
        .collect();
    let is_declared = |role: &Role| {
        declared.keys().any(|other| role == *other || (role.is_wall() && other.is_wall()))
    };
    let fault = |source: &Source, role: &Role, meant: &Role| {
        Diagnostic::new(Code::MisspeltRole, source, format!("the role `{role}` looks like a misspelling of `{meant}`"))
            .with_help(format!("write `{meant}`, or list `{role}` under `roles` in the `[check]` table of `tilewright.toml`"))
    };

    let mut faults = Vec::new();
    for (role, source) in
        declared.iter().filter(|(role, _)| !known.contains(role) && role.marker().is_none())
    {
        // Beside a `path_fast`, a `path_east` is a name of its own.
        let meant = known.iter().find(|meant| is_slip(role, meant)).or_else(|| {
            let unused =
                known.iter().filter(|meant| meant.letters().len() > 5 && !is_declared(meant));
            unused.into_iter().find(|meant| is_one_letter_off(role, meant))
        });
        faults.extend(meant.map(|meant| fault(source, role, meant)));
    }
    let of_rules = definitions
        .usable_autotile()
        .map(|rule| (&rule.source, [&rule.joins[..], std::slice::from_ref(&rule.role)].concat()));
    let of_team = policy.requirements.iter().map(|rule| (&rule.source, rule.blocked_by.clone()));
    for (source, roles) in of_rules.chain(of_team) {
        for role in roles.iter().filter(|role| !known.contains(role) && !is_declared(role)) {
            let names =
                nearest(role.name(), declared.keys().map(|role| role.name())).map(Role::new);
            let meant = names.filter(|meant| looks_like(role, meant));
            faults.extend(meant.map(|meant| fault(source, role, &meant)));
        }
    }
    faults
}
