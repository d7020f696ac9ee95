//! Adds to a registry what `dictionary!` lists.

use std::sync::Arc;

use bt_lang::manifest;

use super::data::{Data, register_forms};
use super::function::Function;
use super::member::Member;
use super::ops::{Getter, GetterMut};
use super::registry::Registry;
use super::signature::IntoFunction;
use super::traits::Traits;

#[doc(hidden)]
impl Registry {
    fn add_function(&mut self, name: &str, function: Function) {
        let path = name.split_whitespace().collect::<String>().replace("r#", "");
        // A type goes by its last name, so its methods do too.
        let name = match path.rsplit("::").collect::<Vec<_>>()[..] {
            [member, owner, ..] if owner.starts_with(char::is_uppercase) => format!("{owner}::{member}"),
            _ => path,
        };
        push_new(&mut self.manifest.functions, function.declaration(&name));
        Arc::make_mut(&mut self.functions).entry(name).or_default().push(Arc::new(function));
    }

    pub fn function<D, Signature>(&mut self, name: &str, function: impl IntoFunction<D, Signature>) {
        let function = function.into_function(self);
        self.add_function(name, function);
    }

    pub fn constant<D, T: Data<D>>(&mut self, name: &str, value: T) {
        let constant = Function::constant::<D, T>(value, self);
        self.add_function(name, constant);
    }

    /// Lists `T`, whose [`Data`] impl gives it its name. Its variants and fields are added after it.
    pub fn list_type<D, T: Data<D>>(&mut self, traits: Traits) {
        let name = register_forms::<D, T>(self).to_string();
        // A dictionary may list again a type of one that it includes.
        let types = &mut self.manifest.types;
        let earlier = types.iter().position(|ty| ty.name == name).map(|at| types.remove(at));
        let traits = traits.names().map(Into::into).collect();
        types.push(earlier.unwrap_or_else(|| manifest::Type { name, traits, ..manifest::Type::default() }));
    }

    pub fn variant<D, T: Data<D>>(&mut self, name: &str, value: T) {
        let owner = <T as Data<D>>::register(self);
        self.constant::<D, T>(&format!("{owner}::{name}"), value);
        self.manifest.types.last_mut().into_iter().for_each(|owner| push_new(&mut owner.variants, name.into()));
    }

    /// `_typed` only gives the types.
    pub fn field<D, T: Data<D>, F: Data<D>>(
        &mut self,
        name: &str,
        _typed: fn(&T) -> &F,
        get: Getter,
        get_mut: GetterMut,
    ) {
        let owner = <T as Data<D>>::register(self).to_string();
        let ty = <F as Data<D>>::register(self).to_string();
        let name = name.trim_start_matches("r#");
        self.fields.insert((owner, name.into()), (get, get_mut));
        let field = manifest::Field { name: name.into(), ty };
        self.manifest.types.last_mut().into_iter().for_each(|owner| push_new(&mut owner.fields, field.clone()));
    }

    /// Lists the next field or method of the context. It hides an included one of the same name.
    pub(super) fn add_member(&mut self, declaration: manifest::Function) {
        let member = Member::declared(self.listed_members, &declaration);
        self.listed_members += 1;
        if self.members.insert(declaration.name.clone(), member.into()).is_some() {
            self.manifest.members.retain(|earlier| earlier.name != declaration.name);
        }
        self.manifest.members.push(declaration);
    }

    /// Lists one of the context's traits.
    pub fn ability(&mut self, name: &str) {
        self.manifest.abilities.push(name.into());
    }
}

fn push_new<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}
