"""Which channels an account sees, and how moderators join and leave."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import Select, delete, select

from replyguard_server.accounts.tokens import hash_token, new_token
from replyguard_server.clock import now
from replyguard_server.database import db, upsert
from replyguard_server.database.transactions import transaction
from replyguard_server.tables.accounts import Account, Invitation, Membership
from replyguard_server.tables.channels import Channel

INVITATION_LIFETIME = timedelta(days=3)


def channels_of(account: Account) -> Sequence[Channel]:
    channels = select(Channel).where(~Channel.removed).order_by(Channel.youtube_id.is_(None), Channel.id)
    if not account.is_owner:
        channels = channels.join(Membership).filter_by(account_id=account.id)
    return db.session.scalars(channels).all()


def find_membership(channel: Channel, account_id: int) -> Membership | None:
    return db.session.get(Membership, (channel.id, account_id))


def may_reject(channel: Channel, account: Account) -> bool:
    """Whether the account may take the final actions, reject and ban."""
    if account.is_owner:
        return True
    membership = find_membership(channel, account.id)
    return membership is not None and membership.can_reject


def memberships_of(channel: Channel) -> Sequence[Membership]:
    memberships = select(Membership).filter_by(channel_id=channel.id).order_by(Membership.created_at)
    return db.session.scalars(memberships).all()


def former_moderators() -> Sequence[Account]:
    """The accounts that have no channel left."""
    has_channel = select(Membership).filter_by(account_id=Account.id).exists()
    return db.session.scalars(
        select(Account).where(~Account.is_owner, ~has_channel).order_by(Account.name_key)
    ).all()


@transaction()
def invite(channel: Channel, *, can_reject: bool) -> str:
    """Return the token for the link. It cannot be read again later."""
    token = new_token()
    db.session.execute(delete(Invitation).where(Invitation.expires_at < now()))
    db.session.add(
        Invitation(
            token_hash=hash_token(token),
            channel_id=channel.id,
            can_reject=can_reject,
            expires_at=now() + INVITATION_LIFETIME,
        )
    )
    return token


def _open_invitations() -> Select[Invitation]:
    return select(Invitation).where(Invitation.expires_at > now()).order_by(Invitation.id)


def invitations_of(channel: Channel) -> Sequence[Invitation]:
    return db.session.scalars(_open_invitations().filter_by(channel_id=channel.id)).all()


def find_invitation(token: str) -> Invitation | None:
    return db.session.scalar(_open_invitations().filter_by(token_hash=hash_token(token)))


@transaction()
def withdraw(channel: Channel, invitation_id: int) -> bool:
    """Return whether the invitation was still there."""
    removal = delete(Invitation).filter_by(channel_id=channel.id, id=invitation_id)
    return db.session.scalar(removal.returning(Invitation.id)) is not None


@transaction()
def accept(invitation: Invitation, account: Account) -> bool:
    """Use the invitation up. Return False if someone else was quicker."""
    if not withdraw(invitation.channel, invitation.id):
        return False
    add_member(invitation.channel_id, account, can_reject=invitation.can_reject)
    return True


@transaction()
def add_member(channel_id: int, account: Account, *, can_reject: bool) -> None:
    db.session.execute(
        upsert(Membership)
        .values(channel_id=channel_id, account_id=account.id, can_reject=can_reject)
        .on_conflict_do_update(index_elements=["channel_id", "account_id"], set_={"can_reject": can_reject})
    )
