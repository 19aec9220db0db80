var ge=e=>e.length>21?`\u2026${e.slice(-20)}`:e;function he(e,t){let n=[];for(let s=e;s<t;s++)n.push(s);return n}function Mt({boxes:e,looks:t,tensors:n,types:s,typeOf:r,groups:o,segments:l,placed:i,...a}){let d=0;function p(h){let[x,w,f,g]=t[h[0]],y=he(d,d+h[2]);return d+=y.length,{kind:x,title:w,label:f,size:g,name:h[1],writes:y,reads:h.slice(3)}}function m(h,x){let[w,f,g,y]=s[r[x]];return{name:h,
type:w,bytes:f,shape:g,size:y}}let u=([h,x,w,f,g],y)=>({title:h,backward:w,enters:f,leaves:g,boxes:he(l[y-1]?.[1]??0,x),...i[y]});return{...a,boxes:e.map(p),tensors:n.map(m),groups:o.map(([h,x,w,f,g],y)=>({id:y,title:h,first:x,last:w,parent:f,isFusion:g})),segments:l.map(u)}}function Tt(e,t,n){for(let[s,r]of Object.entries(t))s.startsWith("on")?e.addEventListener(s.slice(2),r):r!==!1&&r!=null&&e.setAttribute(s,r===!0?"":r);return A(e,n)}function A(e,...t){e.replaceChildren();for(let n of t.flat(1/0))n!=null&&n!==!1&&e.append(n);return e}function Et(e,t){let n=new Set(t);for(let r of[...e.children])n.has(r)||r.remove();let s=e.firstElementChild;for(let r of t)r===s?s=r.
nextElementSibling:e.insertBefore(r,s)}function c(e,t={},...n){return Tt(document.createElement(e),t,n)}function Te(e,t){function n(){o.value!==o.defaultValue&&(o.defaultValue=o.value,t(o))}let o=c("input",{spellcheck:"false",onkeydown:l=>l.key==="Enter"&&n(),onblur:()=>o.getRootNode().activeElement!==o&&n(),...e});return o}function Ee(e,t){let n=e.value!==e.defaultValue&&e.getRootNode().activeElement===
e;e.defaultValue=t,!n&&e.value!==t&&(e.value=t)}function E(e,t={},...n){return Tt(document.createElementNS("http://www.w3.org/2000/svg",e),t,n)}function Oe(e,t,n,s){let r=s*Math.SQRT2;return e==="in-kernel"?`M${t-r/2} ${n-r/2}h${r}v${r}h${-r}z`:`M${t} ${n-s}l${s} ${s}l${-s} ${s}l${-s} ${-s}z`}function Ce(e,t){e.getAttribute("class")!==t&&e.setAttribute("class",t)}function Le(e){let t=c("span",{class:"\
size-bar"});return t.style.setProperty("--value",e),t}function Ae(e,t){return e.style.setProperty("--largest",t.find(({scale:n})=>n)?.scale()??1),e}var Ot=9,zo="Letters name the axes as they lie in memory. Digits give their places in that tensor's own shape, so NCHW and NHWC are both 0123 where the shape itself is in that order.";function Bo(e){let t=e.filter(({letters:n})=>n);return new Set(t.map(({digits:n})=>n)).size<new Set(t.map(({letters:n,digits:s})=>n+s)).size}function Ct(e){return E("svg",{class:`edge ${e}`,width:28,height:8},E("path",
{class:"line",d:"M1 4H27"}))}function Io(){return E("svg",{width:18,height:12},E("rect",{class:"backward",x:1,y:1,width:16,height:10,rx:3}))}function ne(e){return E("svg",{width:14,height:14},E("path",{class:`mark ${e}`,d:Oe(e,7,7,5.5)}))}function Lt(e,t){let n=c("div",{class:"legend"}),s=(r,o,l)=>c("span",{title:r},o,l);return{element:n,update(r){let o=e.entries();A(n,o.slice(0,Ot).map(({key:l,count:i})=>s(
`${i} tensors, with their axes from outermost to innermost`,Ct(e.classOf(l)),l)),o.length>Ot&&s("Read their labels",Ct("order-other"),"others"),c("span",{class:"spacer"}),Bo(e.inUse())&&c("span",{class:"muted hint",title:zo},"digits count a tensor's own axes"),t.segments.some(({backward:l})=>l)&&s("Autograd runs these nodes to get the gradients",Io(),"backward pass"),s("A transpose or reshape of t\
he model moves data",ne("explicit"),"explicit copy"),s("A use needs another layout than its tensor has",ne("inserted"),"inserted copy"),r.copies.some(({kind:l})=>l==="in-kernel")&&s("The operator copies inside itself",ne("in-kernel"),"in-kernel copy"),r.padded.length>0&&s("With its padding, a tensor takes this many times its size",c("b",{class:"padding"},"\xD72"),"padded"),r.ambiguous.length>0&&s(
"Other dim orders describe the same bytes",c("b",{},"*"),"ambiguous"))}}}function Ge(e){let t=[],n=e.tensors.map(()=>[]),s=e.boxes.map(i=>i.reads.length>1?[...new Set(i.reads)]:i.reads);e.boxes.forEach((i,a)=>{for(let d of i.writes)t[d]=a;for(let d of s[a])n[d].push(a)});let r=i=>s[i].map(a=>t[a]),o=i=>e.boxes[i].writes.flatMap(a=>n[a]);function l(i,a){let d=new Set([i]);for(let p of d)for(let m of a(p))d.add(m);return d}return{writers:t,readers:n,reads:s,producers:r,consumers:o,
reach:l}}function U(e){if(e<1024)return`${e} B`;let t=["KiB","MiB","GiB","TiB"],n=e/1024;for(;n>=1023.5&&t.length>1;)n/=1024,t.shift();return`${n.toFixed(n>=99.95?0:1)} ${t[0]}`}var ce=e=>e?`${e>0?"+":"\u2212"}${U(Math.abs(e))}`:"\xB10",Y=(e,t=e.strategy)=>e.totals.find(n=>n.strategy===t),We=e=>e.same?`${e.from}, ${e.same}`:`${e.from} \u2192 ${e.to}`;var ye={error:"\u26A0 ",unmodelled:"\u26A0 ",unsure:"\u26A0 ",check:"? "},Po={key:"",letters:"",digits:""},Do={of:e=>e.bytes??0,sum:e=>e.some(t=>t.bytes===null)?"size ?":U(e.reduce((t,n)=>t+n.bytes,0)),about:e=>`${e.from} \u2192 ${e.to}, ${e.size}`},Fo=({letters:e,digits:t})=>({key:"",letters:"",digits:`${e||t}?`});function At(e,t,{changes:n,editedBox:s,settled:r}){let o=p=>e.orders[e.tensorOrders[p]];
function l(p){return!r||!o(p).key?o(p):r.orders.has(p)?r.orders.get(p):r.wanted.has(p)?Fo(r.wanted.get(p)):Po}let i=p=>l(p).digits===o(p).digits,a=new Map;for(let[p,m]of e.copies.entries())(!r||r.copies.has(p))&&a.set(m.box,[...a.get(m.box)??[],m]);let d=e.notices.filter(({kind:p,box:m})=>p in ye&&(!r||p!=="error"||r.boxes.has(m))).reverse();return{orderOf:l,classOf:p=>t.classOf(l(p).key),copiesAt:a,
scale:Do,largestCopy:e.copies.reduce((p,m)=>Math.max(p,m.bytes??0),1),flags:new Map(d.map(({box:p,kind:m})=>[p,m])),padded:new Map(e.padded.filter(({tensor:p})=>i(p)).map(p=>[p.tensor,p])),pruned:new Set(e.pruned),ambiguous:new Set(e.ambiguous.filter(i)),pinned:new Set(e.pins.map(p=>p.tensor)),changed:r?new Map([...r.fresh].map(p=>[p,""])):n?.tensors??new Map,flashes:!0,editedBox:r?.box??s??0}}var jo=8;function Nt(e,t=""){let n=0;for(;n<e.length&&e[n]===t[n];)n++;let s=e.lastIndexOf("/",n-1);return n&&s>jo?`\u2026${e.slice(s)}`:e}var Rt=e=>e.split(/(?<=[/.])/).map(t=>[t,c("wbr")]);function re(e,t){return c("code",{title:e},Rt(Nt(e,t)))}function G(e,t,n){return c("a",{class:"link",role:"link",tabindex:0,title:e,onclick:t,onkeydown:r=>r.key==="Enter"&&t()},Rt(Nt(e,n)))}var _t=e=>`${e[0].toUpperCase()}${e.slice(1)}`;function F(e,...t){return c("section",{},c("h3",{},e),t)}function q(e,t,n){let s=e.length>t&&c("p",{class:"muted"},`and ${(e.length-t).toLocaleString("en")} more`);return[c("ul",{},e.slice(0,t).map(n)),s]}function Ue(e){return c("dl",{},e.map(([t,n])=>[c("dt",{},t),c("dd",{},n)]))}var zt=6;function Ho(e,t){let n=new Set(t);return[e.filter(s=>!n.delete(s)),[...n]]}function Bt(e,t){let n=(d,p)=>d.orders[d.tensorOrders[p]],s=(d,p)=>n(d,p).letters||n(d,p).digits,r=[];for(let d=0;d<t.tensorOrders.length;d++)n(t,d).digits!==n(e,d).digits&&r.push(d);let[o,l]=Ho(t.copies,e.copies),i=({box:d,name:p,where:m})=>`${d} ${m} ${p}`,a=(d,p,m)=>{let u=new Set(p.map(i));return d.filter(h=>!u.
has(i(h))).map(h=>({...h,change:m*h.bytes}))};return{tensors:new Map(r.map(d=>[d,`${s(e,d)} \u2192 ${s(t,d)}`])),copies:[...a(o,l,1),...a(l,o,-1)].sort((d,p)=>Math.abs(p.change)-Math.abs(d.change)),cost:Y(t).bytes-Y(e).bytes,failure:Y(t).fails&&t.notices.find(({kind:d})=>d==="error")?.text,wasFailing:Y(e).fails}}function qe({tensors:e,cost:t,failure:n,wasFailing:s}){let r=`${e.size.toLocaleString(
"en")} ${e.size===1?"tensor":"tensors"}`;return`${n?`${s?"The model still fails":"This breaks the model"}: ${n} `:""}${r} changed layout; the cost ${t?`changed by ${ce(t)}`:"is the same"}.`}function Ne({scene:e,links:t,changes:n,goTo:s}){if(!n||n.tensors.size+n.copies.length===0)return null;let r=(i,a,...d)=>c("li",{class:"pin"},G(i,()=>s(a)),d),o=({box:i,change:a})=>r(e.boxes[i].name,i,c("span",{
class:a>0||n.failure?"worse":"better"},`copy ${ce(a)}`)),l=([i,a])=>r(e.tensors[i].name,t.writers[i],c("code",{},a));return F("Last change",c("p",{},qe(n)),q(n.copies,zt,o),q([...n.tensors],zt,l))}var Go=["fill","stroke","stroke-width","stroke-dasharray","opacity"],Wo=["fill","font-family","font-size","font-weight","text-anchor"],Ve=30;function xe(e,t,n){let s=URL.createObjectURL(new Blob([t],{type:n}));c("a",{href:s,download:e}).click(),setTimeout(()=>URL.revokeObjectURL(s),1e4)}function Uo(e){let t=e.match(/^color\(srgb ([\d.]+) ([\d.]+) ([\d.]+)/);return t?`rgb(${t.slice(1).map(n=>Math.round(
n*255))})`:e}function It(e,{width:t,height:n},s){let r=e.cloneNode(!0),o=r.querySelectorAll("*");for(let[a,d]of e.querySelectorAll("*").entries()){let p=getComputedStyle(d),m=d.matches("text, tspan")?Wo:d.matches("g, title")?["opacity"]:Go;for(let u of m)o[a].setAttribute(u,Uo(p.getPropertyValue(u)))}for(let a of r.querySelectorAll(".fold"))a.remove();r.setAttribute("transform",`translate(${Ve} 0)`);
let l={width:t+2*Ve,height:n+Ve},i=E("svg",l,E("rect",{...l,fill:s}),r);return new XMLSerializer().serializeToString(i).replace(/[\u0000-\u0008\u000b\u000c\u000e-\u001f]/g,"\uFFFD")}function Pt(e){let t=n=>typeof n=="string"?`"${n.replace(/^[=+\-@\t\r]/,"'$&").replaceAll('"','""')}"`:n??"";return`\uFEFF${e.map(n=>n.map(t).join(",")).join(`\r
`)}\r
`}var qo=2,Dt=e=>/^\d{1,15}$/.test(e.trim())?Number(e):e.trim(),Vo=e=>e.split(/[x×,\s()[\]]+/i).filter(Boolean).map(Dt);function Ft(e){let t=c("div",{class:"size-fields"}),n={dims:new Map,shapes:new Map},s=0;async function r(i){let a=(p,m)=>Object.fromEntries([...n[p]].filter(([,{value:u}])=>u.trim()).map(([u,{value:h}])=>[u,m(h)]));s++;let d=await e({action:"sizes",dims:a("dims",Dt),shapes:a("shap\
es",Vo)});s--,i.setAttribute("aria-invalid",!d),d||(i.defaultValue=i.dataset.shown)}function o(i){let a=Object.entries(n).flatMap(([m,u])=>i[m].map(({name:h})=>(u.set(h,Te({"aria-label":`Size of ${h}`},r)),c("label",{},c("code",{title:h},h),u.get(h))))),d=a.splice(qo),p=d.length>0&&c("details",{},c("summary",{},`${d.length} more`),d);A(t,a.length>0&&c("h3",{},"Input sizes"),a,p)}function l(i,a,d){
[i.placeholder,i.dataset.shown]=[d,a],!(s>0)&&(Ee(i,a),i.value===a&&i.removeAttribute("aria-invalid"))}return{element:t,update(i){t.firstChild||o(i);for(let{name:a,given:d,example:p}of i.dims)l(n.dims.get(a),String(d??""),p===null?"any":`any, shown at ${p}`);for(let{name:a,given:d,declared:p}of i.shapes)l(n.shapes.get(a),d?.join("\xD7")??"",p??"any rank")}}}function jt(e,{ask:t,act:n,showError:s}){let[r,o]=[c("pre",{hidden:!0}),Ft(n)],l=c("input",{type:"file",accept:".json",hidden:!0,async onchange(){let[u]=l.files;u&&await n({action:"load",name:u.name,text:await u.text()}),l.value=""}});async function i(u){let{text:h,error:x}=await t({action:u});return x&&s(x),h}async function a(){let u=await i("save");u&&xe(`${e.model}.plan.json`,u,"application/jso\
n")}async function d(){let u=await i("python");A(r,u).hidden=!u,u&&navigator.clipboard?.writeText(u).catch(()=>getSelection().selectAllChildren(r))}let p=(u,h,x)=>c("button",{title:h,onclick:x},u),m=c("div",{class:"buttons"},p("Save","Download the target, sizes and pins",a),p("Load","Open a saved plan",()=>l.click()),p("Copy as Python","Code that gives the plan shown",d),l);return{element:c("div",
{class:"dock",role:"group","aria-label":"Sizes and files"},o.element,m,r),update(){r.hidden=!0,o.update(e.inputs)}}}var Ht=({line:e})=>e?.source&&JSON.stringify([e.source,e.library_line]);function Re(e){let t=new Map;for(let n of e.filter(Ht)){let s=Ht(n);t.has(s)||t.set(s,{line:n.line,copies:[],bytes:0,largest:n});let r=t.get(s);r.copies.push(n),r.bytes+=n.bytes??0,n.bytes>r.largest.bytes&&(r.largest=n)}return[...t.values()].map(n=>({...n,box:n.largest.box})).sort((n,s)=>s.bytes-n.bytes)}function _e({source:e,
library_line:t}){return t?`${e} \u2192 ${t}`:e}var Yo=30,Ye=new WeakMap,de={error:["predicted failure","predicted failures"],unmodelled:["unmodelled op","unmodelled ops"],unsure:["unsure node","unsure nodes"],open:["open size","open sizes"],check:["run-time check","run-time checks"],note:["note","notes"]},ze=(e,t)=>({title:e,value:t,class:"tail",cell:n=>c("bdi",{},t(n))});function Ke(e,t){return{title:"Bytes",value:t,cell:r=>[c("span",{},t(r)===
null?"unknown":U(t(r))),Le(t(r)??0)],scale:()=>e.reduce((r,o)=>Math.max(r,t(o)??0),1),class:"size",width:"124px"}}var Gt={title:"Line",value:({line:e})=>e?.source??"",class:"tail",cell:({line:e})=>c("bdi",{},e?.source?_e(e):"")};function Ko(e){let t=({copies:s})=>[...new Set(s.map(({line:r})=>r.module).filter(Boolean))],n=s=>{let[r="",...o]=t(s);return o.length?`${r} and ${o.length} more`:r};return{
rows:e,empty:"No copy has a known line.",sorted:0,columns:[Ke(e,s=>s.bytes),{title:"Copies",value:s=>s.copies.length,width:"64px"},Gt,{title:"Code",value:s=>s.line.source_text??"",class:"orders"},ze("Module",n)]}}function Wt(e,t,n){let s=a=>a.fusion?"fused":a.kind,r=({tensor:a})=>n.orders[n.tensorOrders[a]];if(!Ye.has(e.tensors)){let a=({name:d,type:p,bytes:m},u)=>({name:d,type:p,bytes:m,tensor:u,
box:t.writers[u]});Ye.set(e.tensors,e.tensors.map(a))}let o=Ye.get(e.tensors),{hasLines:l}=e,i=n.copies.reduce((a,d)=>Math.max(a,We(d).length),10);return{Copies:{rows:n.copies,empty:"Nothing is copied.",sorted:0,columns:[Ke(n.copies,a=>a.bytes),ze("At",a=>e.boxes[a.box].name),ze("Tensor",a=>a.name),{title:"From \u2192 to",value:We,class:"orders whole",width:`${Math.min(i,Yo)*7+20}px`},{title:"Kind",
value:s,cell:a=>[ne(a.kind),s(a)],class:"kind",width:"104px"},...l?[Gt]:[]]},...l&&{Lines:Ko(Re(n.copies))},Tensors:{rows:o,empty:"There are no tensors.",columns:[{...Ke(o,a=>a.bytes),class:"size plain"},ze("Tensor",a=>a.name),{title:"Op",value:a=>e.boxes[a.box].title},{title:"Type",value:a=>a.type,class:"orders"},{title:"Layout",value:a=>`${r(a).letters} ${r(a).digits}`.trim(),class:"orders",width:"\
104px"}]},Notices:{rows:n.notices,empty:"Nothing fails, nothing is left to check at run time, and every op is modelled.",columns:[{title:"Kind",value:({kind:a})=>de[a][0],width:"140px"},{title:"What",value:({text:a})=>a}]}}}function Ut(e){return e.map(t=>typeof t=="string"?t:t.type==="link"?"":t.text).join("")}function H(e,t={}){return e.map(n=>typeof n=="string"?n:Xo(n,t))}function Xo(e,{goTo:t,showPlan:n,beside:s}){switch(e.type){case"name":{let{text:r,box:o}=e;return t&&o!==null?G(r,()=>t(o),s):re(r,s)}case"code":return c("code",{},e.text);case"strong":return c("b",{class:e.tone},e.text);case"link":return n?c("but\
ton",{onclick:()=>n(e.plan)},e.text):""}}function oe(e,t={}){switch(e.type){case"paragraph":return c("p",{class:e.role},H(e.text,t));case"facts":return Ze(e.facts,t);case"table":return Qo(e,t);case"code":return Xe(e.code);case"recommendation":return Zo(e,t);case"timeline":return c("div");case"card":{let n=[c("b",{},H(e.figure,t))," ",H(e.title,t)];return c("div",{class:"card"},n,Ze(e.facts,t),e.code&&
Xe(e.code))}case"section":{let n=e.blocks.map(o=>oe(o,t)),[s,r]=e.isFolded?["details","summary"]:["section","h3"];return c(s,{},c(r,{},H(e.title,t)),n)}}}function Zo({figure:e,tone:t,cause:n,step:s,code:r,button:o,more:l},i){let{act:a,editable:d}=i,p=o&&a&&d?c("button",{class:"apply",onclick:()=>a(o.request)},o.label):r&&Xe(r),m=[c("p",{class:"cause"},H(n,i)),c("p",{class:"step"},!r&&[c("b",{},"No\
thing to do:")," "],H(s,i)),p,l.length>0&&c("details",{},c("summary",{},"Details"),Ze(l,i))],u=c("b",{class:`figure ${t}`},H(e,i));return c("article",{class:"recommendation"},u,c("div",{},m))}function Xe(e){let t=c("pre",{class:"to-copy"},e);return c("div",{class:"copyable"},t,Jo(t))}function Jo(e){async function t(){try{await navigator.clipboard.writeText(e.textContent??""),n.textContent="Copied"}catch{
getSelection()?.selectAllChildren(e),n.textContent=document.execCommand("copy")?"Copied":"Press Ctrl+C"}}let n=c("button",{class:"copy-code",onclick:t,onblur:()=>n.textContent="Copy"},"Copy");return n}function Ze(e,t){let n=e.map(([s,r])=>[c("dt",{"data-label":s},s),c("dd",{"data-label":s},H(r,t))]);return c("dl",{},n)}function Qo({columns:e,rows:t,leftOut:n},s){let r=e.map(a=>c("th",{},a)),l=t.map(a=>a.map(d=>c("td",{},H(d,s)))).map(a=>c("tr",{},a)),i=n>0&&c("p",{class:"muted"},`and ${n.toLocaleString("en")} more`);return c("div",{},c("table",{},c("thead",{},c("tr",{},r)),c("tbody",{},l)),i)}function Z(e){return e<9995e-7?`${(e*1e6).toFixed(0)} \xB5s`:e<.9995?`${(e*1e3).toPrecision(3)} ms`:`${e.toFixed(e<9.995?2:1)} s`}var se=e=>`${(100*e).toFixed(e<.095?1:0)}%`,ve=e=>e.reduce((t,n)=>t+(n.seconds??0),0),Be=e=>e.filter(t=>t.seconds).toSorted((t,n)=>n.seconds-t.seconds);var qt=4,Je=(e,t)=>[c("b",{},Z(e)),` (${se(e/t)})`];function er({lead:e,remarks:t,nodes:n,total:s},r){let o=({name:i,box:a,kernel:d,seconds:p})=>c("li",{},Je(p,s),` ${d} `,a===null?i:G(i,()=>r(a))),l=Be(n).slice(0,qt);return[F("Time, measured",c("p",{},H(e)),t.map(i=>c("p",{class:"remark"},H(i,{goTo:r})))),l.length>0&&F("Slowest nodes",q(l,qt,o))]}function Vt({state:e,goTo:t}){let{measured:n,fastest:s}=e.
time??{};return[s&&F("Fastest, measured",c("p",{class:"verdict"},H(s.verdict,{goTo:t}))),n&&er(n,t)]}function tr(e,t,{scene:n,goTo:s,beside:r}){if(!e)return"No kernel ran for this node.";if(e.seconds===null)return["Fused into the kernel of ",e.host===null?"another node":G(n.boxes[e.host].name,()=>s(e.host),r),"."];let o=`${e.reorders} ${e.reorders===1?"reorder":"reorders"}`,l=e.reorders>0&&` oneDN\
N made ${o} inside it, in ${Z(e.reorderSeconds)}.`;return[Je(e.seconds,t),` in ${e.kernel}.`,l]}function nr({seconds:e,size:t,change:n,isPredicted:s,card:r},o,l){if(e===null)return c("p",{},`The plan's copy of ${t} was not made.`);let i=s?`the copy of ${t}, ${n}.`:`a copy of ${t} that the plan does not have.`;return[c("p",{},Je(e,o),` for ${i}`),r&&oe(r,l)]}function Yt(e,t){let{nodes:n,copies:s,total:r}=t.
state.time?.measured??{};if(!r)return null;let[o,l]=[n.find(a=>a.box===e),s.filter(a=>a.box===e)],i=t.scene.boxes[e].kind==="node";return(i||l.length>0)&&c("section",{class:"node-time"},c("h3",{},"Time, measured"),i&&c("p",{},tr(o,r,t)),l.map(a=>nr(a,r,t)))}function Kt({state:e,ask:t,act:n}){async function s(){let{blocks:o}=await t({action:"delegates"});o&&(A(r,o.map(l=>oe(l))),o[0].rows.forEach(([[l]],i)=>{let a=r.querySelector("tbody").rows[i].cells[0];A(a,G(l,()=>n({action:"target",name:l})))}))}let r=c("div",{class:"delegates"},c("button",{onclick:s},"Compare delegates"));return e.hasDelegates&&F("Across the delegates of ExecuTorch",r)}var or=30;function rr(e,{links:t,editable:n,act:s,goTo:r}){let o=e.box??t.writers[e.tensor],l=()=>s({action:"pin",key:e.key,layout:null});return c("li",{class:"pin"},o===void 0?re(e.text):G(e.text,()=>r(o)),n&&c("button",{class:"close","data-once":!0,"aria-label":`Unpin ${e.text}`,onclick:l},"\xD7"))}function Xt(e){let{state:t,editable:n}=e;if(!n&&!t.pins.length)return null;let s=q(t.pins,or,o=>rr(
o,e)),r=c("p",{class:"muted"},"None yet. Click a node and choose a layout.");return F("Pins",t.pins.length?s:r)}var sr=4,Zt=8,ar=5,ir=3;function lr(e){let{state:t,editable:n,act:s}=e,r=n?{action:"unpin"}:{action:"pinned",name:!1},o=i=>s(i==="unpinned"?r:{action:"strategy",name:i}),l=t.remarks.map(i=>oe(i,e));return[c("p",{},H(Y(t).lead,{showPlan:o})),l]}function cr({state:e,goTo:t}){let n=Re(e.copies),s=({line:r,copies:o,bytes:l,box:i})=>c("li",{},c("b",{},U(l)),` in ${o.length} ${o.length===1?"copy":"copie\
s"} from `,G(_e(r),()=>t(i)),r.source_text&&c("code",{class:"source-text"},r.source_text));return n.length>0&&F("Lines that copy most",q(n,ir,s))}function dr({scene:e,state:t,links:n,goTo:s}){let o=[...t.padded].sort((l,i)=>i.bytes-l.bytes).slice(0,ar).map(({tensor:l,bytes:i,why:a})=>c("li",{},c("b",{},U(i))," in ",G(e.tensors[l].name,()=>s(n.writers[l])),c("div",{class:"muted"},a)));return F("Mos\
t padding",c("ul",{},o))}function Jt(e,{state:t,goTo:n}){let s=t.notices.filter(o=>o.kind===e),r=({box:o,text:l})=>{let i=o!==null&&c("button",{class:"link",onclick:()=>n(o)},"show");return c("li",{class:`notice ${e}`},l," ",i)};return s.length>0&&F(_t(de[e][1]),q(s,sr,r))}function Qt(e){let{state:t,editable:n}=e,s=r=>c("li",{},H(r,e));return[Vt(e),F("Findings",lr(e)),Jt("error",e),Xt(e),Ne(e),cr(
e),t.padded.length>0&&dr(e),t.changes.length>0&&F("This strategy sets",q(t.changes,Zt,s)),t.removals.length>0&&F("This strategy removes",q(t.removals,Zt,s)),Object.keys(de).map(r=>r!=="error"&&Jt(r,e)),Kt(e),t.targetAbout&&F(`Target ${t.target}`,c("p",{},t.targetAbout)),F("Try",c("p",{},`Click a node to read why it has its layout${n?", and to change it":""}.`),c("p",{class:"muted"},"Drag to pan. H\
old Ctrl and scroll, or pinch, to zoom. Press ? for the keys."))]}var K=e=>e.reduce((t,n)=>t*n,1),V=e=>!!(e.tiles||e.blocks);function J({shape:e,order:t,strides:n,tiles:s=[],blocks:r=[]}){let o=t.map(a=>({axis:a,step:1,extent:e[a],stride:n?.[a]}));if(n)return o;function l(a,d){let{axis:p,step:m,extent:u}=o[a];return o[a]={axis:p,step:m*d,extent:Math.ceil(u/d)},{axis:p,step:m,extent:d}}for(let a of s){for(;o.length<a.length;)o.unshift({axis:null,step:1,extent:1});
let d=o.length-a.length;o.push(...a.map((p,m)=>l(d+m,p)))}for(let[a,d]of r.toReversed())o.splice(t.length,0,l(t.indexOf(a),d));let i=1;for(let a of o.toReversed())[a.stride,i]=[i,i*Math.max(a.extent,1)];return o}var Qe=({axis:e,step:t,extent:n},s)=>e===null?0:Math.floor(s[e]/t)%n;function be(e,t,n){return t.reduce((s,r)=>s+Qe(r,n)*r.stride,e.offset??0)}function Q(e){if(!e.strides)return K(J(e).map(
({extent:n})=>n));let t=e.shape.reduce((n,s,r)=>n+Math.max(e.strides[r]*(s-1),0),1);return Math.max((e.offset??0)+t,e.extent??0)}function*ke(e){for(let t=0;t<K(e);t++)yield e.map((n,s)=>Math.floor(t/K(e.slice(s+1)))%n)}function pr(e,t){let n=t>3?4:2,s=e.tiles?.map(i=>i.map((a,d)=>Math.min(a,d===i.length-1?4:n))),r=e.blocks?.map(([i,a])=>[i,Math.min(a,4)]),o=(i,a)=>Math.max(...J(i).filter(d=>d.axis===
a).map(({step:d})=>d)),l=e.shape.map((i,a)=>{let[d,p]=[o(e,a),o({...e,tiles:s,blocks:r},a)];if(d===1)return Math.min(i,t);let m=Math.max(Math.ceil(i%d*p/d),Math.min(i%d,2)),u=i%d&&Math.min(m,p-1);return Math.min(Math.floor(i/d),u||t<3?1:2)*p+u});return{...e,shape:l,tiles:s,blocks:r}}function ur(e,t){let n=t.map(()=>0),[s,r,o]=[0,1,1],l=e.order.filter(a=>e.strides[a]!==0&&e.shape[a]>1).toReversed(),
i=(e.offset??0)+e.shape.reduce((a,d,p)=>a+Math.min(e.strides[p]*(d-1),0),0);for(let a of[...l,null]){let d=a===null?Math.max(Q(e),o):Math.abs(e.strides[a]),p=i%d,m=[p>0,d-p>o].map(u=>u?Math.ceil(r/2):0);if([s,r,i]=[s+m[0],r+m[0]+m[1],i-p],a===null)break;n[a]=r*Math.sign(e.strides[a]),s-=Math.min(n[a]*(t[a]-1),0),[r,o]=[r*t[a],d*e.shape[a]]}return{...e,shape:t,strides:n,offset:s,extent:r}}function Ie(e){
let t=n=>K(n.shape)<=144&&Q(n)<=288;if(K(e.shape)<=144&&Q(e)<=1e4)return e;for(let n of[4,3,2]){let s=e.shape.map(o=>Math.min(o,n)),r=V(e)?pr(e,n):e.strides?ur(e,s):{...e,shape:s};if(t(r))return r}return null}var et=64,tt=32,Se=e=>Math.floor(8*et/(e.bits??tt));function nt(e,t,n){let s=J(e),r=i=>t==="rows"?i:i.toReversed(),o=new Set,l=0;return[...ke(r(e.shape))].map(r).map(i=>{let a=be(e,s,i),d=Math.floor(a/Se(e)),p=!o.delete(d);o.add(d);let[m]=o.size>n?o:[];return m!==void 0&&o.delete(m),l+=Number(p),{index:i,address:a,line:d,isMiss:p,evicted:m,held:[...o],loads:l}})}var fr=/^[+-]?\d+$/,en=4096,tn=(e,t,n)=>e?.with(t,e[n]).with(n,e[t]);function ot(e){let t=J(e);return e.shape.map((n,s)=>t.find(r=>r.axis===s).stride)}var nn=(e,t)=>({...e,order:tn(e.order,t-1,t)});function on(e,t){let[n,s,r]=[e.shape,e.names,e.strides].map(l=>tn(l,t-1,t)),o=e.order.map(l=>l===t?t-1:l===t-1?t:l);return{...e,shape:n,names:s,strides:r,order:o}}var rn=({shape:e,order:t,names:n,bits:s})=>({
shape:e,order:t,names:n,bits:s}),we=({tiles:e=[]})=>e.map(t=>`(${t})`).join("");function rt(e){return e.strides?{refusal:"A view has no memory of its own to tile. Press Copy it first."}:e.blocks?{refusal:"It is stored in blocks already."}:{example:e.shape.length>1?"2,4":"4"}}function st(e){if(V(e))return{refusal:"A slice is made with strides, and tiles or blocks have none."};if(e.shape.includes(0))
return{refusal:"It has no elements to slice."};let t=[...e.shape.keys()].filter(s=>e.shape[s]>1);return{example:e.shape.map((s,r)=>r===t.at(-1)?"::2":r===t[0]?"1:":":").join(", ")||"..."}}function sn(e,t){if(!t.trim())return{...e,tiles:void 0};let{refusal:n}=rt(e);if(n)throw new RangeError(n);let r=t.replace(/^\s*T?\s*\(|\)\s*$/g,"").split(/\)\s*\(/).map(o=>o.split(/[,x×]/).map(Number));if(!r.flat().
every(o=>Number.isInteger(o)&&o>0&&o<=en))throw new RangeError(`A tile is a list of sizes from 1 to ${en}, such as 2,4.`);return{...e,tiles:r}}function mr(e,t,n){let s=e.split(":").map(u=>u.trim());if(!e||s.length>3||s.some(u=>u&&!fr.test(u)))throw new RangeError(`\u201C${e}\u201D is no index or slice. Write a number, or start:stop:step, as in NumPy.`);let[r,o,l=1]=s.map(u=>u?Number(u):void 0);if(s.
length===1){if(r<-t||r>=t)throw new RangeError(`Axis ${n} has size ${t}, so it has no ${r}.`);return{start:r<0?r+t:r}}if(l===0)throw new RangeError("A slice's step cannot be 0.");let[i,a]=l>0?[0,t]:[-1,t-1],d=u=>Math.min(Math.max(u<0?u+t:u,i),a),p=r===void 0?l>0?i:a:d(r),m=o===void 0?l>0?a:i:d(o);return{start:p,step:l,count:Math.max(Math.ceil((m-p)/l),0)}}function an(e,t){let n=t.replace(/^\s*\w*\[|\]\s*$/g,
"").replace(/,\s*$/,"");if(!n.trim())return e;if(V(e))throw new RangeError(st(e).refusal);let s=n.split(",").map(p=>p.trim()),r=s.includes("...")?s.indexOf("..."):s.length,o=e.shape.length-s.length+(r<s.length?1:0);if(o<0)throw new RangeError(`That is too many indices: the shape is (${e.shape.join(", ")}).`);let l=s.toSpliced(r,1,...Array(o).fill(":")),[i,a]=[l.map((p,m)=>mr(p,e.shape[m],m)),ot(e)],
d=[...i.keys()].filter(p=>i[p].count!==void 0);return{bits:e.bits,names:e.names&&d.map(p=>e.names[p]),shape:d.map(p=>i[p].count),strides:d.map(p=>a[p]*i[p].step),order:e.order.filter(p=>d.includes(p)).map(p=>d.indexOf(p)),offset:i.reduce((p,{start:m},u)=>p+m*a[u],e.offset??0),extent:Q(e)}}var ee=(e,t)=>e.names?.[t]||`axis ${t}`,Pe=e=>`(${e.join(", ")})`,ae=e=>e.toLocaleString("en");function ln(e){let{order:t,tiles:n,blocks:s}=e,r=d=>e.names?.every(Boolean)?e.names[d]:String.fromCharCode(97+d),o=d=>s.some(([p])=>p===d),l=s&&[...t.map(d=>o(d)?r(d).toUpperCase():r(d).toLowerCase()),...s.map(([d,p])=>`${p}${r(d).toLowerCase()}`)],i=V(e)?null:ot(e),a=t.length>0&&e.names?.every(Boolean);
return[["shape",Pe(e.shape)],["dim order",Pe(t)],["strides",i?`${Pe(i)} in elements`:"none can describe it"],i&&e.bits%8===0&&["in bytes",Pe(i.map(d=>d*e.bits/8))],e.offset>0&&["offset",e.offset],(a||l)&&["letters",(l??t.map(r)).join("")],!e.strides&&!s&&["XLA",`{${t.toReversed()}${n?`:T${we(e)}`:""}}`]].filter(Boolean)}function cn(e){let[t,n]=[K(e.shape),Q(e)],s=e.order.filter(l=>e.shape[l]===1),
r=K(s.map((l,i)=>e.shape.length-i)),o=e.strides?.some((l,i)=>l===0&&e.shape[i]>1);return[V(e)&&n>t&&`Padding fills ${ae(n-t)} of its ${ae(n)} cells.`,e.strides&&!o&&t>0&&n>t&&`It is a view of ${ae(t)} of ${ae(n)} cells. The hollow ones are not its own.`,o&&"A stride of 0 puts several elements in one cell.",!V(e)&&t>0&&r>1&&`${s.map(l=>ee(e,l)).join(" and ")} ${s.length>1?"have":"has"} size 1, so ${r}\
 dim orders describe these same bytes.`].filter(Boolean)}function dn(e,t){let n=V(e)?J(e):J(e).toSorted((l,i)=>l.axis-i.axis),s=n.filter(({extent:l})=>l>1||!V(e)).map(l=>`${Qe(l,t)}\xD7${l.stride}`),r=be(e,n,t),o=e.bits?`, byte ${Math.floor(r*e.bits/8)}`:"";return`[${t.join(", ")}] \u2192 ${[...e.offset?[e.offset]:[],...s].join(" + ")||0} = ${r}${o}`}var hr=3;function gr(e,t){let n=Math.ceil(e/t);return[...n>hr?[t,null]:Array(n-1).fill(t),e-(n-1)*t]}function xr(e,t,n,s){let[r,o]=[0,1].map(u=>Math.ceil(n[u]/s[u])),i=e.shape.length<2||String(e.order)==="0,1"&&!e.names?"":` (${t.map(u=>ee(e,u)).join(" by ")})`,a=`${e.shape.length>2?"Each":"The"} ${n.join("\xD7")} matrix${i}`,d=`${ae(r*o)} ${r*o===1?"tile":"tiles"} of ${s.join("\xD7")}`,p=r*o>1?`:\
 ${ae(r)} down and ${ae(o)} across`:"",m=n.some((u,h)=>u%s[h]>0);return`${a} takes ${d}${p}.${m?" What is hatched is padding.":""}`}function pn(e){let[t]=e.tiles;if(t.length>2)return null;let n=[-2,-1].map(d=>e.order.at(d)),[s,r]=[n.map(d=>e.shape[d]??1),[t.at(-2)??1,t.at(-1)]],[o,l]=[0,1].map(d=>gr(s[d],r[d]));function i(d,p){if(d===null||p===null)return c("span",{class:"more"},d===null?"\u22EE":
"\u22EF");let m=c("span",{class:"fill"});return[m.style.height,m.style.width]=[`${100*d/r[0]}%`,`${100*p/r[1]}%`],c("span",{class:"tile"},m,c("b",{},`${d}\xD7${p}`))}let a=c("div",{class:"tiles"},o.map(d=>l.map(p=>i(d,p))));return a.style.setProperty("--columns",l.length),[c("h4",{},xr(e,n,s,r)),a]}var br=8,wr="Point at an element or a cell.",yr=24;function vr({shape:e,names:t}){return[t?.indexOf("C")??-1,Math.max(e.length-3,0),...e.keys()].find(s=>e[s]>1)??0}function kr(e,t,n,s){let r=c("span",{class:`cell order-${(e[n]??0)%br}`},s),o=e.reduce((l,i,a)=>a===n?l:l*t.shape[a]+i,0);return r.style.setProperty("--tint",`${14+46*o*(t.shape[n]??1)/K(t.shape)}%`),r}function Sr(e,t){let[n,s]=[e.shape.
at(-2)??1,e.shape.at(-1)??1];return[...ke(e.shape.slice(0,-2))].map((r,o)=>{let l=c("div",{class:"grid"},t.slice(o*n*s,(o+1)*n*s));l.style.setProperty("--columns",s);let i=r.map((a,d)=>e.shape[d]>1&&`${ee(e,d)}=${a}`);return c("figure",{},c("figcaption",{},i.filter(Boolean).join(" ")),l)})}function $r(e,t){let n=V(e)?"pad":"gap",s=o=>o>yr?c("span",{class:`cell ${n} run`},c("b",{},`${o.toLocaleString(
"en")} cells`)):Array.from({length:o},()=>c("span",{class:`cell ${n}`})),r=[...t.keys(),Q(e)].sort((o,l)=>o-l);return r.map((o,l)=>[s(o-(r[l-1]??-1)-1),t.get(o)?.[0]])}function Mr(e,t,n){let[s,r]=[V(e)?"pad":"gap",Q(e)],o=new Set([...t.keys()].sort((i,a)=>i-a).map(i=>Math.floor(i/n))),l=i=>{let d=Array.from({length:Math.min(n,r-i*n)},(p,m)=>i*n+m).map(p=>t.get(p)?.[0]??c("span",{class:`cell ${s}`}));
return c("figure",{class:"cache-line"},c("figcaption",{},`line ${i}`),c("div",{},d))};return new Map([...o].map(i=>[i,l(i)]))}function Tr(e,t,n,s){let r=e.at(-1);for(let o of[...n.values()].flat())o.classList.remove("hit","miss","now");for(let o of e)for(let l of[t.get(String(o.index)),n.get(o.address)[0]])l.classList.add(o.isMiss?"miss":"hit"),l.classList.toggle("now",o===r);for(let[o,l]of s)l.classList.
toggle("held",!!r?.held.includes(o))}function Er(e,t,n){let[s,r]=[J(t),vr(t)],o=c("code",{class:"arithmetic"},wr),l=t!==e&&V(e),i=t===e||l,a=new Map,d=[],p=new Map;for(let x of ke(t.shape)){let w=be(t,s,x),[f,g]=[0,1].map(()=>kr(x,t,r,i?w:""));a.set(w,[...a.get(w)??[g],f]);for(let y of[f,g])y.addEventListener("pointerenter",()=>{for(let $ of d)$.classList.remove("lit");d=a.get(w);for(let $ of d)$.
classList.add("lit");o.textContent=(l?"In the miniature, ":"")+dn(l?t:e,x)});p.set(String(x),f)}let m=["Elements",t!==e&&`, in miniature as ${t.shape.join("\xD7")}`,l&&t.tiles&&` with tiles of ${t.tiles[0].join("\xD7")}`,i&&`, each with its offset${l?" there":""}`,n?"; red was a miss, and green a hit":t.shape.length>1&&`; a colour for each ${ee(t,r)}`],u=n&&Mr(t,a,n);return{content:[c("h4",{},m),c(
"div",{class:u?"planes walked":"planes"},Sr(t,[...p.values()])),c("h4",{},u?"Memory, in cache lines; the blue ones are in the cache":"Memory, in reading order"),c("div",{class:u?"cache-lines walked":"strip"},u?[...u.values()]:$r(t,a)),o],mark:x=>Tr(x,p,a,u)}}function un(e,t){if(K(e.shape)===0)return{content:c("p",{},"It has no elements.")};let n=Ie(e),{content:s,mark:r}=n?Er(e,n,t):{content:c("p",
{},"It has too many axes to draw its elements.")};return{content:[e.tiles&&pn(e),s],mark:r}}var Or=160,Cr=999,fn=["rows","columns"],at=(e,t)=>`${e} ${t}${e===1?"":"s"}`;function Lr(e){if(!e)return"The cache is empty. Press Step or Play.";let t=`[${e.index.join(", ")}] lies in line ${e.line}`;return e.isMiss?`Miss: ${t}, which is loaded${e.evicted===void 0?"":` in place of line ${e.evicted}`}.`:`Hit: ${t}, which is in the cache.`}function it(e,t){let n=[],s,r,o=(b,k)=>c("button",{onclick:k},
b),l=fn.map(b=>o(`By ${b}`,()=>L({way:b}))),i=o("Step",()=>y(e.done+1)),a=o("Play",()=>r===void 0?$():y(e.done)),d=o("Finish",()=>y(n.length)),m=c("input",{type:"range",min:0,"aria-label":"Elements read",oninput:()=>y(m.valueAsNumber)}),u=c("input",{type:"number",min:1,max:Cr,required:!0,oninput:N}),[h,x,w]=[c("p",{class:"count"}),c("p"),c("p",{class:"muted"})],f=c("div",{class:"walk"},c("div",{class:"\
buttons"},l,c("label",{},"Lines in the cache",u)),c("div",{class:"buttons"},i,a,d,m),c("div",{"aria-live":"polite"},h,x),w);function g(){let b=n[e.done-1];for(let[M,O]of fn.entries())l[M].setAttribute("aria-pressed",String(O===e.way));[m.max,m.value]=[n.length,e.done],a.textContent=r===void 0?"Play":"Pause";let k=c("b",{},`${at(b?.loads??0,"line")} loaded`);A(h,k,` for ${e.done} of ${at(n.length,"\
element")}`),x.textContent=Lr(b),s.mark(n.slice(0,e.done))}function y(b){clearInterval(r),[r,e.done]=[void 0,Math.min(b,n.length)],g(),t()}function $(){e.done===n.length&&(e.done=0),r=setInterval(()=>{e.done++,e.done<n.length&&f.isConnected?g():y(e.done)},Or),g()}function L(b){Object.assign(e,b),n=nt(s.spec,e.way,e.capacity),y(b.way?0:e.done)}function N(){u.validity.valid&&L({capacity:u.valueAsNumber})}
function v(b,k){s={spec:b,mark:k},n=nt(b,e.way,e.capacity),e.done=Math.min(e.done,n.length);let M=b.bits?"":`, if each has ${tt/8} bytes`;w.textContent=`Modelled, not measured. A line has ${et} bytes: ${at(Se(b),"element")}${M}. A full cache drops the line that was used longest ago. A real one holds thousands of lines.`,g()}return u.value=e.capacity,{element:f,follow:v}}var Ar="Axes in memory, outermost first. \u21C4 stores two the other way round.",Nr="Axes as they are indexed. It is a view, so \u21C4 transposes it and moves nothing.",Rr="Cache lines are drawn only where every element is. Use a small array, or a small slice near the start.",_r=4;function zr(e,t){let n=e.strides?[...e.shape.keys()]:e.order,s=r=>{let o=`Swap ${ee(e,n[r-1])} and ${ee(e,n[r])}`;return c(
"button",{class:"swap",title:o,"aria-label":o,onclick:()=>t(e.strides?on(e,r):nn(e,r),r)},"\u21C4")};return n.map((r,o)=>[o>0&&s(o),c("span",{class:"axis"},c("b",{},ee(e,r)),` ${e.shape[r]}`)])}function mn(e,{example:t,refusal:n}){e.placeholder=t??"not here",e.title=n??"",e.disabled=t===void 0&&!e.value}function lt(e,t,n){let s=n?.state??{},[r,o,l]=[c("div",{class:"picture"}),c("h4"),c("div",{class:"\
axes"})],[i,a,d]=[c("div"),c("div",{class:"buttons"}),c("div")],p=c("p",{class:"worse",role:"status"}),[m,u]=[0,1].map(()=>c("input",{spellcheck:"false",oninput:y})),h=c("div",{class:"fields"},c("label",{},"Slice",m),c("label",{},"Tile",u)),x=c("button",{onclick:$},"Cache lines"),[w,f]=[s.whole??e,s.shown??e],g=s.walk&&it(s.walk,n.onChange);function y(){b(),Object.assign(s,{whole:w===e?null:w,shown:f,
slice:m.value,tile:u.value}),n?.onChange()}function $(){s.walk=s.walk?null:{way:"rows",capacity:_r,done:0},g=s.walk&&it(s.walk,n.onChange),y(),x.focus({preventScroll:!0})}function L(M,O){w=M,y(),l.querySelectorAll(".swap")[O-1].focus({preventScroll:!0})}function N(M,O){return c("button",{onclick:()=>{[w,m.value,u.value]=[O,"",we(O)],y(),(m.disabled?u:m).focus({preventScroll:!0})}},M)}function v(){
let M=K(f.shape)>0&&Ie(f)===f,{content:O,mark:T}=un(f,g&&M?Se(f):void 0);A(r,O),x.setAttribute("aria-pressed",String(!!g)),A(d,g&&(M?g.element:c("p",{class:"muted"},Rr))),g&&M&&g.follow(f,T)}function b(){let M=w;try{M=sn(w,u.value),f=an(M,m.value),p.textContent=""}catch(C){if(!(C instanceof RangeError))throw C;p.textContent=C.message}mn(m,st(M)),mn(u,rt(f));let O=!m.value&&u.value===we(e),T=!w.strides&&
String(w.order)!==String(e.order),P=t&&O&&T&&w.shape===e.shape;o.textContent=w.strides?Nr:Ar,o.hidden=w.shape.length<2,v(),A(l,zr(w,L)),A(a,n&&x,P&&c("button",{onclick:()=>t(w.order)},"Pin this order"),f.strides&&N("Copy it",rn(f)),(w!==e||!O)&&N("Start again",e)),A(i,c("dl",{},ln(f).map(([C,S])=>[c("dt",{},C),c("dd",{},S)])),cn(f).map(C=>c("p",{class:"muted"},C)))}[m.value,u.value]=[s.slice??"",s.
tile??we(e)],b();let k=c("div",{class:"words"},d,o,l,h,p,a,i);return c("div",{class:"memory"},r,k)}var Br=5e-4;function Ir({seconds:e,share:t}){if(e===void 0)return null;if(e===null)return c("span",{class:"muted"},"no prediction");if(Math.abs(t)<Br)return"no change, predicted";let[n,s]=e>0?["+","worse"]:["\u2212","better"],r=`${n}${Z(Math.abs(e))} (${n}${se(Math.abs(t))})`;return[c("span",{class:s},r)," predicted"]}async function Pr(e,t,n){for(let{order:s,predicted:r}of t){if(await new Promise(
o=>setTimeout(o)),!r.isConnected)return;A(r,Ir(await n({action:"predict",key:e,layout:s})))}}function Dr(e,{label:t,order:n},s,r){let[o,l]=[c("span",{class:"predicted"},r&&"\u2026"),c("div",{class:"benchmarked"})];async function i(){d.disabled=!0;let{text:p,isFaster:m,isSlower:u,error:h}=await s({action:"benchmark",key:e,layout:n});d.disabled=!1,(h||p)&&A(l,c("span",{class:h||u?"worse":m?"better":
""},h??`Measured: ${p}`))}let a=`Benchmark ${t} against the same strategy without it. Nothing is pinned`,d=c("button",{title:a,"aria-label":`Measure ${t}`,onclick:i},"Measure");return{order:n,predicted:o,element:c("li",{},c("code",{},t),o,d,l)}}function hn({key:e,offers:t},{state:n,ask:s,request:r}){let{canBenchmark:o,isTimed:l,predicts:i}=n.time??{};if(!o||!l)return null;let a=t.filter(d=>!d.present).
map(d=>Dr(e,d,s,i));return i&&Pr(e,a,r),c("ul",{class:"offer-times","aria-label":"The change in time"},a.map(d=>d.element))}async function Fr(e,t,n){for(let[{order:s},r]of t){if(await new Promise(d=>setTimeout(d)),!r.isConnected)return;let{change:o,fails:l,error:i}=await n(e,s),a=i||l||o>0?"worse":o<0?"better":"";i&&(r.title=i),(i||o!==void 0)&&r.lastChild.replaceWith(c("small",{class:a},i?"refused":l?"fails":ce(o)))}}function gn(e,{act:t,price:n}){let s=l=>t({action:"pin",key:e.key,layout:l}),r=c("input",{placeholder:"\
other: 0,2,3,1","aria-label":"Another layout: letters, a dim order, channels_last, or XLA's braces",spellcheck:"false",async onkeydown(l){l.key!=="Enter"||!r.value.trim()||(r.defaultValue=r.value,await s(r.value)||(r.defaultValue=""))}}),o=e.offers.map(l=>{let i={"aria-pressed":String(l.present),title:`Pin to ${l.label}`,"aria-label":l.label,"data-once":!0},a=c("small",{},l.present?"now":"\u2026");
return[l,c("button",{...i,onclick:()=>s(l.order)},l.label,a)]});return Fr(e.key,o.filter(([l])=>!l.present),n),c("div",{class:"picker",role:"group","aria-label":"Layout"},o.map(([,l])=>l),r,e.pinned&&c("button",{class:"unpin","data-once":!0,onclick:()=>s(null)},"Unpin"))}var jr=8,Hr={copies:[],results:[],operands:[]},Gr=["axes","dim order","strides"];function Wr(e,t){let[n,s]=[c("dt",{},"fix"),c("dd",{"data-label":"fix"},"\u2026")];return setTimeout(async()=>{let{label:r,text:o,action:l}=s.isConnected?await t.request({action:"fix",copy:e}):{};if(!o)return;let i=l&&c("button",{class:"apply",onclick:()=>t.act(l)},"Apply");n.textContent=s.dataset.label=r,A(s,H(o,t),"\
 ",i)}),[n,s]}function Ur({copy:e,card:t},n){let s=oe(t,n);return s.prepend(ne(n.state.copies[e].kind)),n.editable&&s.querySelector("dl").append(...Wr(e,n)),s}var xn=(e,t)=>c("div",{},gn(e,t),hn(e,t));function qr({tensor:e,picker:t,reasons:n,facts:s,memory:r},o,l){let{scene:i,paint:a,changes:d,act:p,beside:m}=l,u=a.orderOf(e),h=c("span",{class:`chip ${a.classOf(e)}`},u.letters||u.digits),x=t&&(f=>p(
{action:"pin",key:t.key,layout:f})),w=s.filter(([f])=>!r||!o||!Gr.includes(f));return c("section",{class:"result"},c("h3",{},"Layout of ",re(i.tensors[e].name,m),u.digits&&h),t&&xn(t,l),n.map(f=>c("p",{class:"reason"},H(f,l))),Ue([...w,...d?.tensors.has(e)?[["changed",d.tensors.get(e)]]:[]]),r&&(o?lt(r,x):bn("In memory",()=>lt(r,x))))}function bn(e,t,n=!1){let r=c("details",{open:n,ontoggle:()=>r.
open&&r.children.length===1&&r.append(t())},c("summary",{},e));return r}function Vr(e,t,n){let{scene:s,links:r,goTo:o,beside:l}=n,i=t.operands.find(({slot:u})=>u===e.slot),a=s.tensors[e.tensor],d=a?G(a.name,()=>o(r.writers[e.tensor]),l):re(e.name,l),p=c("span",{class:"muted"},a?.type??e.type,i&&`, read as ${i.order}`),m=i?.picker&&bn("Pin this use",()=>xn(i.picker,n),i.picker.pinned);return c("li",
{value:e.slot},d," ",p,m)}function Yr(e,{navigation:t}){let n=o=>{let l=()=>{t.trace(o);for(let[i,a]of s)a.setAttribute("aria-pressed",t.traced()===i)};return[o,c("button",{"aria-pressed":String(t.traced()===o),onclick:l},`Trace ${o}`)]},s=["producers","consumers"].map(n),r=t.around(e).map((o,l)=>[l>0&&" \u203A ",c("button",{class:"link",title:`Fold ${o.title}`,onclick:()=>t.fold(o)},o.label)]);return[
r.length>0&&c("p",{class:"crumbs"},c("span",{class:"muted"},"Fold "),r),c("div",{class:"buttons"},s.map(([,o])=>o))]}function wn(e,{operands:t,facts:n},s,r){let{scene:o,state:l,links:i,navigation:a,goTo:d}=r,[p,m]=[o.boxes[e],s??Hr],u={...r,beside:p.name},h=l.notices.filter(f=>f.box===e),x=[...new Set(i.consumers(e))],w=f=>c("li",{},G(o.boxes[f].name,()=>d(f),p.name),` ${o.boxes[f].title}`);return[
c("div",{class:"panel-head"},c("div",{},c("h2",{},p.title),re(p.name)),c("button",{class:"close","aria-label":"Close",onclick:()=>a.select(null)},"\xD7")),h.map(({kind:f,text:g})=>c("p",{class:`notice ${f}`},g)),!s&&c("p",{class:"muted"},"To stay small, this report has reasons only for the nodes that copy."),Yt(e,u),m.copies.map(f=>Ur(f,u)),m.results.map((f,g)=>qr(f,g===0,u)),t.length>0&&F("Operan\
ds",c("ol",{start:0},t.map(f=>Vr(f,m,u)))),x.length>0&&F("Read by",q(x,jr,w)),Yr(e,u),Ne(u),n.length>0&&F("From the file",Ue(n))]}function yn(){let e=new Map(ORDER_SLOTS.first.map((o,l)=>[o,l])),[t,n]=[[],[]];function s(o){let i=[...Array(ORDER_SLOTS.count).keys()].find(p=>![...e.values()].includes(p));if(i!==void 0)return i;let a=[...e.keys()].find(p=>!o.has(p)),d=e.get(a);return e.delete(a),d}function r(o){return o?o===ORDER_SLOTS.plain?"order-plain":e.has(o)?`order-${e.get(o)}`:"order-other":"order-none"}return{classOf:r,
entries:()=>t,inUse:()=>n,update(o){let[l,i]=[new Uint32Array(o.orders.length),new Map];for(let a=0;a<o.tensorOrders.length;a++)l[o.tensorOrders[a]]++;o.orders.forEach(({key:a},d)=>{a&&l[d]&&i.set(a,(i.get(a)??0)+l[d])}),n=o.orders.filter((a,d)=>l[d]),t=[...i].map(([a,d])=>({key:a,count:d})).sort((a,d)=>d.count-a.count);for(let{key:a}of t){let d=a===ORDER_SLOTS.plain||e.has(a)?void 0:s(i);d!==void 0&&
e.set(a,d)}}}}var vn=`/* Drawing. The text sizes here match the widths that scene.py reserves. */

.drawing { position: relative; flex: 1; min-height: 0; }
.canvas { position: absolute; inset: 0; background: var(--canvas); cursor: grab; touch-action: none; user-select: none; }
.canvas:focus-visible { outline: 1px solid var(--accent); }
.canvas svg { display: block; }
.canvas [data-box] { cursor: pointer; }
.canvas text { fill: var(--ink); text-anchor: middle; }

.frame { fill: var(--frame); stroke: var(--rule); vector-effect: non-scaling-stroke; }
.canvas .frame-title { fill: var(--muted); font: 10.5px var(--mono); text-anchor: start; stroke: var(--frame); stroke-width: 5; stroke-linejoin: round; paint-order: stroke; }
.frame.backward, .legend .backward { fill: var(--backward-soft); stroke: var(--backward); stroke-opacity: 0.45; }
.outlines-only .frame { fill: var(--rule); stroke: none; }
.outlines-only .frame.backward { fill: color-mix(in srgb, var(--backward) 35%, var(--canvas)); }
.outlines-only .frame.copying { fill: var(--copy); }
.outlines-only .edge { display: none; }

.edge .line { fill: none; stroke: var(--order); stroke-width: var(--width, 2); stroke-dasharray: var(--dash, none); }
.edge .head { fill: var(--order); }
.edge.wraps { opacity: 0.45; }

.box rect { fill: var(--raised); stroke: var(--edge); }
.box .title { font-size: 12.5px; font-weight: 600; }
.canvas .box .name { fill: var(--muted); font: 10px var(--mono); }
.box.input rect, .box.output rect { fill: var(--frame); stroke: var(--ink); stroke-width: 1.3; }
.box.moves rect { fill: var(--copy-soft); stroke: var(--copy); }
.box:is(.unmodelled, .unsure) rect { fill: var(--warn-soft); stroke: var(--warn); stroke-dasharray: 4 2; }
.box.error rect { fill: var(--copy-soft); stroke: var(--copy); stroke-width: 2.5; stroke-dasharray: 6 3; }
.box.check rect { stroke: var(--order-4); stroke-width: 1.6; stroke-dasharray: 2 2; }
.bundle { cursor: zoom-in; }
.fold { cursor: zoom-out; }
.fold circle { fill: var(--raised); stroke: var(--edge); }
.fold:hover circle { stroke: var(--accent); }
.fold path { stroke: var(--muted); stroke-width: 1.5; }
.box.pruned { opacity: 0.35; }
.box:hover rect { stroke: var(--accent); }
.box.has rect { fill: var(--accent-soft); stroke: var(--accent); stroke-width: 2; }
.box.needs rect { fill: var(--needs-soft); stroke: var(--needs); stroke-width: 2; stroke-dasharray: 7 2; }
.box:is(.found, .traced) rect { stroke: var(--accent); stroke-width: 2; }
.dimmed .box:not(.selected, .has, .needs, .traced, .found) { opacity: 0.3; }
.dimmed :is(.pill, .edge, .copies) { opacity: 0.55; }
.box.selected rect { stroke: var(--accent); stroke-width: 3; }

.pill rect { fill: color-mix(in srgb, var(--order) 13%, var(--frame)); stroke: color-mix(in srgb, var(--order) 45%, var(--frame)); }
.pill text { font: 10.5px var(--mono); }
.pill .letters { fill: var(--order); font-weight: 700; }
.pill .digits { fill: var(--muted); }
.pill:is(.stub, .onward) rect { fill: var(--frame); stroke: var(--order); stroke-dasharray: 2 2; }
.pill.pinned rect { fill: var(--order); stroke: var(--ink); stroke-width: 2; }
.canvas .pill.pinned :is(text, tspan) { fill: var(--paper); }
.pill.changed:not(.pinned) rect { stroke: var(--order); stroke-width: 2.5; }
.pill.flash rect { animation: flash 1.1s var(--delay) ease-out; }
@keyframes flash { from { stroke: var(--order); stroke-width: 12; stroke-opacity: 0.5; } }

.mark { stroke-linejoin: round; }
.mark.explicit, .mark.in-kernel { fill: var(--copy); stroke: var(--frame); stroke-width: 1; }
.mark.inserted { fill: var(--frame); stroke: var(--copy); stroke-width: 2.5; }
.pill .growth { fill: var(--warn); font-weight: 700; }
.badge { fill: var(--copy); }
.canvas .badge-text { fill: var(--on-copy); font-size: 10px; font-weight: 650; }

.far text, .far .badge, .far .fold { display: none; }
.far .pill rect { fill: var(--order); stroke: none; }
.far .edge .line { stroke-width: 1; stroke-dasharray: none; vector-effect: non-scaling-stroke; }
.far .box rect { stroke-width: 0.5; vector-effect: non-scaling-stroke; }
.far .box:is(.selected, .error, .unmodelled, .found) rect { stroke-width: 3; }
.far .mark { stroke: var(--copy); transform: scale(2.4); transform-box: fill-box; transform-origin: center; }

.zoom { position: absolute; bottom: 10px; left: 10px; display: flex; gap: 4px; }
.zoom button { min-width: 28px; padding: 2px 8px; box-shadow: 0 1px 3px var(--shadow); }
.minimap { position: absolute; right: 10px; bottom: 10px; border-radius: 4px; outline: 1px solid var(--edge); background: var(--paper); box-shadow: 0 1px 6px var(--shadow); cursor: crosshair; touch-action: none; }
.minimap.hidden { display: none; }
.minimap .land { fill: var(--rule); }
.minimap .dots { stroke: var(--copy); stroke-width: 3; stroke-linecap: round; vector-effect: non-scaling-stroke; }
.minimap .lens { fill: var(--accent); fill-opacity: 0.15; stroke: var(--accent); stroke-width: 1.5; vector-effect: non-scaling-stroke; }

.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; padding: 5px 12px; border-block: 1px solid var(--rule); font-size: 11.5px; }
.legend > span { display: flex; align-items: center; gap: 5px; white-space: nowrap; }
.legend .spacer { flex: 1; }

@media (prefers-reduced-motion: reduce) {
  .pill.flash rect { animation: none; }
}
`;var kn=`/* Frame */

* { box-sizing: border-box; }
[hidden] { display: none !important; }

.explorer {
  position: relative; display: flex; flex-direction: column; height: 100%; overflow: hidden; container-type: inline-size;
  border: 1px solid var(--rule); border-radius: 8px; background: var(--paper); color: var(--ink);
  font: 13px/1.45 Inter, system-ui, -apple-system, "Segoe UI", sans-serif; text-align: left;
}
:host(#explorer) .explorer { border-width: 1px 0 0; border-radius: 0; }
.explorer.alone { padding: 12px 16px; }

.explorer.slow::after {
  content: ""; position: absolute; top: 0; left: -30%; width: 30%; height: 3px; background: var(--accent);
  animation: busy 1s linear infinite;
}
@keyframes busy { to { transform: translateX(433%); } }

/* A change in one of these then lays out and paints nothing of the others. */
.drawing, .scroller, aside { contain: strict; }

main { display: flex; flex: 1; min-height: 0; }
.stage { display: flex; flex: 1; flex-direction: column; min-width: 0; min-height: 0; }
.muted { color: var(--muted); }
code, .link { font: 11.5px/1.4 var(--mono); overflow-wrap: anywhere; }

button, select, input {
  padding: 3px 9px; border: 1px solid var(--rule); border-radius: 6px; background: var(--paper); color: inherit;
  font: inherit;
}
button, select, summary { cursor: pointer; }
button:hover:enabled, select:hover { border-color: var(--accent); }
button:disabled { cursor: default; opacity: 0.45; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.link, .close { padding: 0; border: 0; background: none; text-align: left; }
.link { color: var(--accent); cursor: pointer; }
.link:hover { text-decoration: underline; }
.close { padding: 0 4px; color: var(--muted); font-size: 18px; line-height: 1; }

/* Toolbar */

header { display: flex; align-items: center; gap: 8px 16px; padding: 8px 12px; border-bottom: 1px solid var(--rule); }
.model { flex: 1 1 0; min-width: 0; font-size: 11.5px; }
.model > * { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
h1 { margin: 0; font-size: 15px; font-weight: 650; }

.totals { display: flex; gap: 6px; }
.total { display: grid; gap: 1px; width: 168px; padding: 5px 9px 7px; text-align: left; }
.total[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.total .row { display: flex; align-items: baseline; justify-content: space-between; gap: 6px; color: var(--muted); font-size: 11px; white-space: nowrap; }
.total .strategy { color: var(--ink); font-size: 12px; font-weight: 550; }
.total b { color: var(--ink); font-size: 16px; font-weight: 650; font-variant-numeric: tabular-nums; }
.total .bar { display: flex; overflow: hidden; height: 3px; border-radius: 2px; background: var(--rule); }
.total .bar .moved { background: var(--copy); }
.total .bar .padding { background: var(--padding); }
.padding, .total .row.padding { color: var(--warn); }
.change { overflow: hidden; font-weight: 600; text-overflow: ellipsis; }
.worse { color: var(--copy); }
.better { color: var(--good); }

.settings { display: grid; gap: 4px; font-size: 12px; }
.settings > * { display: flex; align-items: center; gap: 6px; }
.settings label { color: var(--muted); }
.settings select { max-width: 130px; color: var(--ink); font-weight: 600; }
.settings input { width: 96px; }
.settings :is(button, select, input) { flex: 1; padding: 2px 8px; }

.notice { padding: 5px 8px; border-radius: 6px; background: var(--raised); overflow-wrap: anywhere; }
.notice.error { background: var(--copy-soft); color: var(--copy); }
.notice:is(.note, .unmodelled, .unsure) { background: var(--warn-soft); color: var(--warn); }
.banner { display: flex; align-items: center; gap: 6px; padding: 5px 12px; border-bottom: 1px solid var(--rule); border-radius: 0; }
.banner > span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.banner > button { flex: none; }
.flag { padding: 0 9px; border: 0; border-radius: 10px; background: var(--warn); color: var(--paper); font-size: 12px; font-weight: 650; }
.flag.error { background: var(--copy); }
.flag:is(.check, .open) { background: var(--order-4); }

.message {
  position: absolute; top: 10px; left: 50%; width: max-content; max-width: 80%; padding: 6px 12px; border-radius: 8px;
  background: var(--ink); color: var(--paper); box-shadow: 0 2px 10px var(--shadow); cursor: pointer; overflow-wrap: anywhere;
  transform: translateX(-50%);
}
.message.working { display: flex; align-items: center; gap: 12px; cursor: default; }
.message.working button { padding: 0 9px; color: var(--ink); }
.message.error { background: var(--copy); color: var(--on-copy); }

/* Commands */

nav { display: flex; flex-wrap: wrap; align-items: center; gap: 4px 8px; padding: 5px 12px; border-bottom: 1px solid var(--rule); font-size: 12px; }
nav button { padding: 2px 9px; white-space: nowrap; }
nav button:has(+ .joined) { border-radius: 6px 0 0 6px; }
nav .joined { margin-left: -9px; border-radius: 0 6px 6px 0; }
:is(nav, .buttons) button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent-soft); }
.search { position: relative; flex: 1; min-width: 150px; }
.search input { width: 100%; padding: 2px 9px; }
.search input::-webkit-search-cancel-button { display: none; }
.count { color: var(--muted); font-size: 11.5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
.search .count { position: absolute; top: 3px; right: 8px; }
.help { position: absolute; top: 8px; right: 10px; grid-template-columns: auto 1fr auto 1fr; max-height: 90%; margin: 0; padding: 10px 14px; overflow: auto; border: 1px solid var(--edge); border-radius: 8px; background: var(--paper); box-shadow: 0 2px 10px var(--shadow); }
.help dd { font: inherit; font-size: 12px; }
kbd { padding: 0 5px; border: 1px solid var(--edge); border-radius: 4px; color: var(--ink); font: 11px var(--mono); }

/* Tables */

.tables { display: flex; flex: none; flex-direction: column; height: 22%; min-height: 96px; max-height: 210px; }
.tables > .bar { display: flex; align-items: center; justify-content: space-between; padding: 0 12px 0 4px; }
.tabs button { padding: 3px 8px 2px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; font-size: 12px; }
.tabs button[aria-selected="true"] { border-color: var(--accent); font-weight: 600; }
.scroller { position: relative; flex: 1; overflow: auto; }
table { width: 100%; border-collapse: collapse; font-size: 12px; table-layout: fixed; }
th, td { padding: 2px 6px 2px 12px; overflow: hidden; text-align: left; text-overflow: ellipsis; white-space: nowrap; }
th { position: sticky; top: 0; z-index: 1; background: var(--raised); color: var(--muted); font-size: 11px; font-weight: 550; }
th button { width: 100%; padding: 0; border: 0; background: none; text-align: left; }
th[aria-sort="descending"] button::after { content: " \u2193"; }
th[aria-sort="ascending"] button::after { content: " \u2191"; }
tr[data-box] { cursor: pointer; }
tr[data-box]:hover { background: var(--raised); }
tr[data-box].selected { background: var(--accent-soft); }
td.tail, td.orders { font: 11.5px var(--mono); }
td.whole { overflow-wrap: anywhere; white-space: normal; }
td.tail { direction: rtl; }
td.size span:first-child { display: inline-block; width: 58px; font-variant-numeric: tabular-nums; text-align: right; }
.size-bar { display: inline-block; height: 7px; margin-left: 6px; border-radius: 2px; background: var(--copy); opacity: 0.7; width: 36px; transform: scaleX(max(var(--value) / var(--largest), 0.03)); transform-origin: left; }
.plain .size-bar { background: var(--order-plain); }
td.kind svg { margin-right: 4px; vertical-align: -3px; }
tr.wide td { padding-block: 10px; color: var(--muted); }

@container (max-width: 880px) {
  header { flex-wrap: wrap; }
  .totals { flex: 1 0 100%; order: 1; }
  .total { flex: 1; width: 0; }
  .settings { display: flex; gap: 8px; }
}
`;var Sn=`/* On a phone the parts stand one below the other, each as tall as it needs, and the page scrolls. */

@container (max-width: 640px) {
  main { flex-direction: column; overflow-y: auto; }
  .stage { display: contents; }
  main > *, .stage > * { flex: none; }
  .drawing { flex: none; height: clamp(320px, 60svh, 520px); }
  aside { width: auto; contain: none; overflow: visible; border-left: 0; }
  .tables { order: 1; height: 280px; max-height: none; border-top: 1px solid var(--rule); }
  .stepper p { height: 8.8em; }
  .total .row { flex-direction: column; gap: 0; white-space: normal; }
  .settings { flex-wrap: wrap; }
  .help { left: 10px; grid-template-columns: auto 1fr; }
  .minimap { display: none; }
  .scroller table { table-layout: auto; }
  .scroller :is(th, td):is(:nth-child(3), :nth-child(5)) { display: none; }
}

/* On paper, \`.paper\` takes the place of all that scrolls. */

.paper { display: none; }

@media print {
  .explorer, :host(#explorer) .explorer { display: block; height: auto; overflow: visible; border: 0; container-type: normal; print-color-adjust: exact; }
  main, .settings, .banner, .paper .fold { display: none; }
  header { flex-wrap: wrap; padding-inline: 0; break-inside: avoid; }
  .paper { display: block; }
  .paper h2 { margin: 14px 0 4px; break-after: avoid; }
  .paper table { font-size: 11px; table-layout: auto; }
  .paper :is(th, td) { position: static; border-bottom: 1px solid var(--rule); direction: ltr; overflow-wrap: anywhere; white-space: normal; }
  .paper :is(th, td.size, td.kind) { white-space: nowrap; }
  .paper tr { break-inside: avoid; }
  .paper .legend { margin-bottom: 8px; break-after: avoid; }
  .paper .canvas { position: static; background: none; column-gap: 10px; }
  .paper .canvas svg { max-width: 100%; margin: 0 auto 4px; break-inside: avoid; }
}
`;var $n=`/* The stepper, between the commands and the drawing. Its height is fixed, so that the drawing never jumps. */

.stepper { padding: 6px 12px; border-bottom: 1px solid var(--rule); background: var(--raised); }
.stepper > div { display: flex; align-items: center; gap: 5px; }
.stepper > div button { min-width: 30px; padding: 1px 9px; }
.stepper button:nth-child(2):not(.link) { width: 60px; }
.stepper input { flex: 1; min-width: 0; margin: 0 6px; padding: 0; accent-color: var(--accent); }
.stepper p { height: 4.4em; margin: 4px 0 0; overflow: auto; }
.stepper:not([hidden]) ~ .tables { display: none; }
.action { margin-right: 6px; padding: 0 7px; border-radius: 9px; background: var(--accent); color: var(--paper); font-size: 11.5px; font-weight: 650; }
.action.seed { background: var(--good); }
.action.stop { background: var(--warn); }
.action:is(.copy, .fail) { background: var(--copy); }
`;var Mn=`/* The memory view */

.memory { --cell: 17px; display: flex; flex-direction: column-reverse; margin-top: 4px; }
.alone .memory { --cell: 26px; flex-flow: row wrap; gap: 0 32px; margin: 0; }
.alone .picture { flex: 1 1 420px; min-width: 0; }
.alone .words { flex: 0 1 320px; }
.memory h4 { margin: 8px 0 4px; color: var(--muted); font-size: 11.5px; font-weight: 550; }
.memory p { margin: 6px 0; font-size: 12px; }

.axes { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
.axis { padding: 2px 8px; border: 1px solid var(--edge); border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); }
.swap { padding: 0 4px; border-color: transparent; color: var(--accent); }

.planes { display: flex; flex-wrap: wrap; gap: 4px 10px; overflow-x: auto; }
.planes figure { margin: 0; padding: 2px; }
.memory figcaption { color: var(--muted); font: 10px/1.4 var(--mono); }
.grid, .strip { display: grid; gap: 1px; }
.grid { grid-template-columns: repeat(var(--columns), var(--cell)); }
.strip { grid-template-columns: repeat(auto-fill, var(--cell)); row-gap: 4px; }
.cell { height: var(--cell); border-radius: 2px; background: color-mix(in srgb, var(--order) var(--tint), var(--paper)); box-shadow: inset 0 -2px var(--order); font: calc(var(--cell) * 0.42 + 1px) / var(--cell) var(--mono); text-align: center; cursor: crosshair; }
.cell.gap { box-shadow: inset 0 0 0 1px var(--edge); }
.cell.pad, .tile { background: repeating-linear-gradient(135deg, var(--padding) 0 1px, var(--warn-soft) 1px 5px); }
.cell.lit { z-index: 1; outline: 2px solid var(--ink); }
.arithmetic { display: block; min-height: 2.8em; margin-top: 8px; }
.alone .arithmetic { min-height: 0; font-size: 13px; }
.cell.run { grid-column: span 4; cursor: default; }
.cell.run b, .tile b { padding: 0 3px; border-radius: 3px; background: var(--paper); font-weight: 400; }

.tiles { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 130px)); gap: 3px; }
.tiles .more { color: var(--muted); text-align: center; place-self: center; }
.tile { position: relative; height: 34px; border: 1px solid var(--edge); }
.tile .fill { display: block; min-width: 2px; min-height: 2px; background: color-mix(in srgb, var(--order-0) 55%, var(--paper)); }
.tile b { position: absolute; right: 2px; bottom: 2px; font: 10px var(--mono); }

.memory .fields { display: flex; gap: 8px; margin-top: 8px; }
.memory label { display: flex; flex: 1; align-items: center; gap: 5px; color: var(--muted); font-size: 12px; }
.memory label:first-child { flex: 1.5; }
.memory input { flex: 1; width: 0; padding: 2px 6px; color: var(--ink); font: 11.5px/1.4 var(--mono); }
.memory :is(p, .buttons):empty { margin: 0; }
.memory input:disabled { opacity: 0.55; }

/* Cache lines, and the walk over them */

.cache-lines, .cache-line div { display: flex; flex-wrap: wrap; gap: 1px; }
.cache-lines { gap: 3px; }
.cache-line { margin: 0; padding: 0 2px 2px; border: 2px solid var(--rule); border-radius: 6px; }
.cache-line .cell { width: var(--cell); }
.cache-line.held { border-color: var(--accent); background: var(--accent-soft); }
.cache-line.held figcaption { color: var(--accent); font-weight: 700; }
.alone .cache-line { --cell: 22px; }
.walked .cell:not(.gap, .pad) { background: var(--canvas); box-shadow: inset 0 -2px var(--edge); }
.walked .cell.cell.hit { background: color-mix(in srgb, var(--good) 22%, var(--paper)); box-shadow: inset 0 -2px var(--good); }
.walked .cell.cell.miss { background: var(--copy); box-shadow: none; color: var(--on-copy); font-weight: 700; }
.cell.now { z-index: 1; outline: 2px solid var(--ink); }
.walk { margin-bottom: 12px; padding-bottom: 4px; border-bottom: 1px solid var(--rule); }
.walk .buttons { align-items: center; flex-wrap: nowrap; }
.walk button, .walk label { white-space: nowrap; }
.walk label { margin-left: 6px; }
.walk input[type="range"] { padding: 0; border: 0; accent-color: var(--accent); }
.walk input[type="number"] { min-width: 48px; padding-right: 0; }
.walk input:invalid { border-color: var(--copy); }
.walk .count b { font-size: 17px; }
.walk .count + p { min-height: 2.9em; }
`;var Tn=`/* Side panel */

aside { display: flex; flex: none; flex-direction: column; width: clamp(290px, 30%, 400px); border-left: 1px solid var(--rule); font-size: 12.5px; }
.page { flex: 1; min-height: 0; padding: 12px 14px; overflow: auto; }
.dock { flex: none; max-height: 50%; padding: 6px 14px 8px; overflow: auto; border-top: 1px solid var(--rule); }
.dock h3 { margin: 0; }
.dock .buttons { margin-top: 4px; }
.dock [aria-invalid="true"] { border-color: var(--copy); color: var(--copy); }
aside p { margin: 6px 0; }
.page > section:not(:first-child), .panel-head + * { margin-top: 14px; }
.panel-head { display: flex; align-items: flex-start; justify-content: space-between; }
.panel-head code { color: var(--muted); }
h2 { margin: 0; font-size: 15px; font-weight: 650; overflow-wrap: anywhere; }
h3 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 600; }
h3 code { color: var(--ink); }
.chip { margin-left: 6px; padding: 1px 7px; border-radius: 9px; background: color-mix(in srgb, var(--order) 14%, transparent); color: var(--order); font: 700 11px var(--mono); }

dl { display: grid; grid-template-columns: auto 1fr; gap: 1px 10px; margin: 6px 0 0; }
dt { color: var(--muted); font-size: 12px; }
dd { margin: 0; font: 11.5px/1.5 var(--mono); overflow-wrap: anywhere; }
ol, ul { margin: 0; padding-left: 20px; }
ul { padding: 0; list-style: none; }
li { margin: 3px 0; }
li::marker, summary { color: var(--muted); font-size: 11.5px; }
li.pin { display: flex; align-items: flex-start; justify-content: space-between; gap: 8px; }
li.pin > :last-child:not(:first-child) { flex: none; }

.card { margin-top: 10px; padding: 8px 10px; border-radius: 8px; background: var(--copy-soft); overflow-wrap: anywhere; }
.card > svg { margin-right: 4px; vertical-align: -2px; }
.card > b { color: var(--copy); }
.card dl { gap: 5px 8px; }
.card dt { padding-top: 1px; font-size: 11px; font-weight: 650; }
.card dd:not([data-label="line"], [data-label="code"], [data-label="module"]) { font: inherit; }
dt[data-label="has"] { color: var(--accent); }
dt[data-label="needs"] { color: var(--needs); }

.source-text { display: block; color: var(--muted); overflow-wrap: anywhere; }
aside p.note { color: var(--warn); }
.buttons { display: flex; flex-wrap: wrap; gap: 4px; margin-top: 8px; font-size: 12px; }
.crumbs { margin-top: 14px; }
aside pre { margin: 6px 0 0; padding: 6px 8px; border-radius: 6px; background: var(--raised); font: 11.5px/1.4 var(--mono); white-space: pre-wrap; overflow-wrap: anywhere; }

.size-fields label { display: flex; align-items: center; gap: 8px; margin: 3px 0; }
.size-fields code { flex: 2; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.size-fields input { flex: 3; width: 0; font: 11.5px/1.4 var(--mono); }

.picker { display: flex; flex-wrap: wrap; gap: 4px; margin: 6px 0; }
.picker button, .picker input { padding: 3px 8px; font: 11.5px/1.4 var(--mono); }
.picker button[aria-pressed="true"] { border-color: var(--accent); background: var(--accent); color: var(--paper); font-weight: 700; }
.picker small { display: block; color: var(--muted); font-size: 10px; font-weight: 400; }
.picker small.worse { color: var(--copy); }
.picker small.better { color: var(--good); }
.picker [aria-pressed="true"] small { color: inherit; }
.picker input { flex: 1; width: 120px; min-width: 120px; }
.picker .switch { flex-basis: 100%; margin: 0; font-size: 11.5px; }
.picker .unpin { font-family: inherit; }

aside table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
aside table :is(th, td) { padding: 2px 8px 2px 0; text-align: left; vertical-align: top; }
`;var En=`/* Time */

[data-heat="1"] { --heat-share: 10%; }
[data-heat="2"] { --heat-share: 20%; }
[data-heat="3"] { --heat-share: 34%; }
[data-heat="4"] { --heat-share: 52%; }
[data-heat="5"] { --heat-share: 74%; }
[data-heat="6"] { --heat-share: 100%; }
[data-heat] { --heat-fill: color-mix(in srgb, var(--heat) var(--heat-share, 0%), var(--raised)); }
.canvas .box[data-heat] rect { fill: var(--heat-fill); }
.canvas .box[data-heat]:not([data-heat="0"]) .name { fill: var(--ink); }

.heat-legend { border-bottom: 0; }
.heat-legend i { width: 16px; height: 10px; border: 1px solid var(--edge); border-radius: 3px; background: var(--heat-fill); }
.timed .size-bar { background: var(--heat); opacity: 1; }

.total.fastest { align-content: start; width: 150px; }
.remark { color: var(--muted); }
.offer-times { flex: 1 0 100%; margin-bottom: 6px; font-size: 11.5px; }
.offer-times li { display: grid; grid-template-columns: auto 1fr auto; align-items: baseline; gap: 0 8px; }
.offer-times button { padding: 0 7px; }
.offer-times .benchmarked { grid-column: 1 / -1; overflow-wrap: anywhere; }
`;var On=`/* Themes. The colours' variables come from palette.py. */

:host { display: block; }

.explorer {
  --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace;
  color-scheme: light;
}

.explorer.dark { color-scheme: dark; }

.order-0 { --order: var(--order-0); }
.order-1 { --order: var(--order-1); --dash: 6 3; }
.order-2 { --order: var(--order-2); --dash: 2 2.5; }
.order-3 { --order: var(--order-3); --dash: 8 2.5 2 2.5; }
.order-4 { --order: var(--order-4); --dash: 12 3; }
.order-5 { --order: var(--order-5); --dash: 3.5 5; }
.order-6 { --order: var(--order-6); --dash: 7 2 2 2 2 2; }
.order-7 { --order: var(--order-7); --dash: 2 2 2 6; }
.order-other { --order: var(--order-other); --dash: 1 4; }
.order-plain { --order: var(--order-plain); --width: 1.3; }
.order-none { --order: var(--order-none); --width: 1; }
`;function Cn(){return c("style",{},[THEME_COLOURS,On,kn,vn,Tn,Mn,En,$n,Sn].join(""))}function Ln(e){let t=matchMedia("(prefers-color-scheme: dark)");function n(){let{jpThemeLight:r,vscodeThemeKind:o}=document.body.dataset,l=r?r==="false":o&&!o.includes("light");e.classList.toggle("dark",l??t.matches)}let s=new MutationObserver(n);return s.observe(document.body,{attributeFilter:["data-jp-theme-light","data-vscode-theme-kind"]}),t.addEventListener("change",n),n(),()=>{s.disconnect(),
t.removeEventListener("change",n)}}var An=[.001,.003,.01,.03,.1,.3],Nn=e=>An.filter(t=>e>=t).length,os={of:e=>e.seconds,sum:e=>Z(ve(e)),about:e=>`${e.change}, ${e.size}, ${Z(e.seconds)}`};function Rn(e,{nodes:t,copies:n,total:s}){let r=n.filter(i=>i.seconds!==null&&i.box!==null),o=new Map(t.map(i=>[i.box,i]));function l(i){let a=i.map(p=>o.get(p)).filter(Boolean);if(a.every(p=>p.seconds===null))return a.length?{heat:0,text:"fused"}:
null;let d=ve(a);return{heat:Nn(d/s),text:`${Z(d)} \xB7 ${se(d/s)}`}}return{...e,timeOf:l,scale:os,copiesAt:Map.groupBy(r,i=>i.box),largestCopy:r.reduce((i,a)=>Math.max(i,a.seconds),1e-9)}}function _n(){return c("div",{class:"legend heat-legend",hidden:!0},c("span",{class:"muted"},"Share of the kernels' time, at least"),An.map(e=>c("span",{},c("i",{"data-heat":Nn(e)}),`${100*e}%`)),c("span",{class:"\
spacer"}),c("span",{class:"muted"},"Marks are the copies that ran"))}var $e=(e,t)=>({title:e,value:n=>t(n)??"",class:"tail",cell:n=>c("bdi",{},t(n)??"")}),ct=$e("Line",e=>e.source);function De(e,t,n,s){let r=e.reduce((a,d)=>Math.max(a,d.seconds??0),1e-9);function o({seconds:a}){return a===null?c("span",{class:"muted"},"not run"):[c("span",{},Z(a)),Le(a)]}let l=a=>a.seconds,i=({seconds:a})=>a===null?null:a/t;return{rows:e,empty:n,sorted:0,columns:[{title:"Time",value:l,
cell:o,scale:()=>r,class:"size timed",width:"124px",falls:!0},{title:"Share",value:i,cell:a=>a.seconds!==null&&se(i(a)),width:"62px",falls:!0},...s.filter(Boolean)]}}function zn(e,t){return[...Map.groupBy(Be(e).filter(s=>s[t]),s=>s[t]).values()].map(s=>({...s[0],seconds:ve(s),count:s.length}))}function Bn(e,{nodes:t,copies:n,total:s},r){let o=t.filter(u=>u.seconds!==null),[l,i]=[zn(o,"source"),zn(
o,"module")],a={title:"Nodes",value:u=>u.count,width:"64px",falls:!0},d=$e("Module",u=>u.module),p=$e("Slowest",u=>u.name),m=({seconds:u,isPredicted:h})=>u===null?"plan only":h?"plan and run":"run only";return{Copies:De(n,s,"The plan has no copies, and the run made none.",[{title:"Bytes",value:u=>u.bytes,cell:u=>u.size,width:"84px",falls:!0},$e("At",u=>e.boxes[u.box]?.name),{title:"Change",value:u=>u.
change,class:"orders"},{title:"In",value:m,cell:u=>[ne(u.kind),m(u)],class:"kind",width:"120px"},l.length>0&&ct]),Nodes:De(o,s,"No kernel ran.",[$e("Node",u=>u.name),{title:"Kernel",value:u=>u.kernel},i.length>0&&d,l.length>0&&ct]),...i.length>0&&{Modules:De(i,s,"",[a,d,p])},...l.length>0&&{Lines:De(l,s,"",[a,ct,p])},Tensors:r.Tensors,Notices:r.Notices}}function rs(e){let t=(...n)=>c("span",{class:"row"},n);return[t(c("span",{class:"strategy"},"fastest"),e&&"measured"),t(c("b",{},e?.figure??"Find\u2026"),e?.range)]}function In(e,{state:t,editable:n,act:s,onSwitch:r}){let[o,l]=[!0,!1],i=()=>t().time?.measured?.total?t().time.measured:null,a=()=>o?i():null;function d(f){o=f,r()}async function p(f){if(l)return;l=!0;let g=await s({action:f});l=!1,g&&
!o&&f==="measure"&&d(!0)}let m={key:"m",label:"Measure",title:"Measure this plan",run:()=>p("measure")},u=[{key:"b",label:"Bytes",title:"Show bytes",run:()=>d(!1),isOn:()=>!a()},{key:"t",label:"Time",title:"Show measured time",joins:!0,run:()=>d(!0),isOn:()=>!!a(),isEnabled:()=>!!i()}],h=()=>p(t().time.fastest?"fastest":"tune"),[x,w]=[c("button",{class:"total fastest",onclick:h}),_n()];return{card:x,
legend:w,commands:[...t().time?.canMeasure&&n?[m]:[],...t().time&&(n||i())?u:[]],painted:f=>a()?Rn(f,a()):f,tables:f=>a()?Bn(e,a(),f):f,update(){let{fastest:f,canTune:g}=t().time??{};w.hidden=!a(),x.hidden=!f&&!g,x.title=f?Ut(f.verdict):"Time the kernels in each layout on this machine, and benchmark the best plans",x.setAttribute("aria-pressed",!!f?.isShown),A(x,rs(f))}}}var ss=[["arrows","Pan"],["+ \u2212 0","Zoom in, out, and to fit"]];function Pn(e,t,n){let s=[...n.filter(({key:p})=>p).map(({key:p,title:m})=>[p,m]),...ss],r=c("dl",{class:"help",hidden:!0,onclick:()=>o()},s.map(([p,m])=>[c("dt",{},c("kbd",{},p)),c("dd",{},m)])),o=()=>r.toggleAttribute("hidden"),l=[...n,{key:"?",label:"?",title:"Show the keys",run:o}],i=new Map;for(let p of l.filter(({label:m})=>m)){
let{key:m,label:u,title:h}=p,x={title:m?`${h} (${m})`:h,"aria-label":h,class:p.joins&&"joined"};i.set(p,c("button",{...x,onclick:()=>d(p)},u))}function a(){for(let[{isOn:p,isEnabled:m},u]of i)p&&u.setAttribute("aria-pressed",p()),u.disabled=!(m?.()??!0)}function d(p){(p.isEnabled?.()??!0)&&p.run(),a()}return e.addEventListener("keydown",p=>{let m=l.find(({key:u})=>u===p.key);!m||p.altKey||p.ctrlKey||
p.metaKey||p.target.matches("input:not([type=range]), select, textarea")||(p.preventDefault(),p.stopPropagation(),p.key==="Escape"&&(r.hidden=!0),d(m))}),{element:c("nav",{},t.element,[...i.values()]),help:r,update:a}}var as="button, input, select, a, summary, [tabindex]",pt=e=>[e.tagName,e.getAttribute("aria-label")??e.dataset.box??e.firstChild?.textContent].join(),Dn=(e,t)=>[...e.querySelectorAll(as)].filter(n=>pt(n)===t),dt=e=>e.isConnected&&!e.disabled&&!e.closest("[hidden]");function Fn(e,t){let n=null;function s(){if(!n||dt(n.control)||!e.isConnected)return;let{control:o,identity:l,rank:i}=n,a=Dn(e,l)[i];
a&&dt(a)&&a.focus({preventScroll:!0}),a?.matches(":focus")?o.selectionStart!=null&&a.setSelectionRange(o.selectionStart,o.selectionEnd):t()}e.addEventListener("focusin",({target:o})=>{let l=pt(o);n={control:o,identity:l,rank:Dn(e,l).indexOf(o)}}),e.addEventListener("focusout",({target:o})=>queueMicrotask(()=>{n?.control===o&&dt(o)&&e.getRootNode().activeElement!==o&&(n=null)}));let r=new MutationObserver(
s);return r.observe(e,{subtree:!0,childList:!0,attributeFilter:["disabled","hidden"]}),()=>r.disconnect()}function jn(e,t){let n=i=>{let a=new Map;return new Map([...i].map(d=>{let p=pt(d);return a.set(p,(a.get(p)??0)+1),[`${p} ${a.get(p)}`,d]}))},s=(i,a,d)=>{for(let[p,m]of n(e.querySelectorAll(a)))i.has(p)&&d(m,i.get(p))},[r,o]=["summary","input:not([type])"].map(i=>n(e.querySelectorAll(i))),{scrollTop:l}=e;
t(),s(r,"summary",({parentElement:i},{parentElement:a})=>{i.open||=a.open,i.open&&i.dispatchEvent(new Event("toggle"))}),s(o,"input:not([type])",(i,a)=>{a.value!==a.defaultValue&&(i.value=a.value)}),e.scrollTop=l}var is=7e3,ls=150,cs=600,ds="Waiting for the kernel. If it has been restarted, run this cell again.";function Hn({notices:e},t,n){if(!e.length)return null;let s=Object.keys(de),r=s.map(i=>e.find(a=>a.kind===i)).find(Boolean),o=s.map(i=>{let a=e.filter(p=>p.kind===i).length,d=`${a.toLocaleString("en")} ${de[i][+(a>1)]}`;return a>0&&c("button",{class:`flag ${i}`,onclick:n},d)}),l=r.box!==null&&c("bu\
tton",{class:"link",onclick:()=>t(r.box)},"show");return c("div",{class:`banner notice ${r.kind}`},o,c("span",{title:r.text},r.text),l)}function Gn(){let e=c("div",{class:"message",role:"status",hidden:!0,onclick:()=>n("")}),t;function n(r,o=!1){clearTimeout(t),A(e,r).hidden=!r,e.classList.toggle("error",o),r&&!o&&(t=setTimeout(()=>n(""),is))}return{element:e,show:n,clearError:()=>e.classList.contains(
"error")&&n("")}}function Wn(e,t){let n=c("span"),s=c("button",{onclick:()=>t({action:"stop"})},"Stop"),r=c("div",{class:"message working",role:"progressbar",hidden:!0},n,s),o=0;async function l(i){o++===0&&(n.textContent=ds),e.setAttribute("aria-busy",!0);let a=[setTimeout(()=>e.classList.add("slow"),ls),setTimeout(()=>r.removeAttribute("hidden"),cs)],d=await t(i,p=>A(n,`${p}\u2026`));return a.forEach(
clearTimeout),e.setAttribute("aria-busy",--o>0),o===0&&(e.classList.remove("slow"),r.hidden=!0),d}return{element:r,ask:l}}var ut={across:18,aboveBox:16,belowBox:7},ps=6,us=e=>e.reduce((t,n)=>t+n,0)/e.length;function fs(e,t){for(let s of e)s.rank=["box","bundle"].includes(s.item.kind)?1:0;for(let{tail:s,head:r}of t)e[r].rank=Math.max(e[r].rank,e[s].rank+1);let n=e.reduce((s,r)=>Math.max(s,r.item.kind==="leave"?0:r.rank),0)+1;for(let[s,r]of e.entries()){let o=i=>Math.min(...t.filter(a=>a.tail===i).map(({head:a})=>e[a].
rank)),l=t.filter(({tail:i})=>i===s);if(r.item.kind==="leave")r.rank=n;else if(r.item.kind==="stub")r.rank=o(s)-1;else if(r.rank===1&&l.length===1&&!t.some(({head:i})=>i===s)){let i=o(l[0].head);Number.isFinite(i)&&i%2&&([r.rank,e[l[0].head].rank]=[i-2,i-1])}}}function ms(e,t){let n=[],s=0;for(let r of e)for(r.slot=s+r.width/2,s+=r.width+ut.across,n.push({cells:[r],weight:r.weight,shift:t(r)-r.slot});n.
length>1&&n.at(-2).shift>n.at(-1).shift;){let[o,l]=n.splice(-2),i=o.weight+l.weight,a=(o.shift*o.weight+l.shift*l.weight)/i;n.push({cells:[...o.cells,...l.cells],weight:i,shift:a})}for(let{cells:r,shift:o}of n)for(let l of r)l.x=l.slot+o}function hs(e,t){let n=e[t].filter(r=>r.item),s=e.item&&n.length?n:e[t];return s.length?us(s.map(({x:r})=>r)):e.x}function Un(e,t){let n=p=>({x:0,above:[],below:[],
width:2,weight:1,...p}),s=e.map(p=>n({item:p,width:p.size[0],weight:1e3}));fs(s,t);let r=t.map(({tail:p,head:m})=>{let u=[s[p]];for(let h=s[p].rank+1;h<s[m].rank;h++)u.push(n({rank:h}));u.push(s[m]);for(let[h,x]of u.slice(1).entries())x.above.push(u[h]),u[h].below.push(x);return u}),o=[];for(let p of new Set([...s,...r.flat()]))o[p.rank]=[...o[p.rank]??[],p];let l=o.filter(Boolean);for(let p=0;p<=
ps;p++){let m=p%2?"below":"above";for(let u of p%2?l.toReversed():l){let h=new Map(u.map(x=>[x,hs(x,m)]));ms(u.sort((x,w)=>h.get(x)-h.get(w)),x=>h.get(x))}}let i=l.flat(),a=i.reduce((p,{x:m,width:u})=>Math.min(p,m-u/2),1/0),d=0;for(let p of l){let m=p.reduce((u,{item:h})=>Math.max(u,h?.size[1]??0),0);d+=p===l[0]?0:p[0].rank%2?ut.aboveBox:ut.belowBox;for(let u of p)Object.assign(u,{x:Math.round(u.x-
a),y:d+m/2,reach:(u.item?.size[1]??m)/2});d+=m}return{size:[i.reduce((p,{x:m,width:u})=>Math.max(p,m+u/2),0),d],items:s.map(({item:p,x:m,y:u})=>({...p,at:[m,u]})),edges:t.map((p,m)=>({...p,curve:gs(r[m])}))}}function gs(e){let t=(o,l)=>o.x+Math.max(Math.min(l.x-o.x,o.width/3),-o.width/3),[n,s]=[e[0],e.at(-1)],r=[[t(n,e[1]),n.y+n.reach],...e.slice(1,-1).flatMap(({x:o,y:l,reach:i})=>[[o,l-i],[o,l+i]]),
[t(s,e.at(-2)),s.y-s.reach]];return r.flatMap(([o,l],i)=>{if(!i)return[[o,l]];let[a,d]=r[i-1];return[[a,(d+l)/2],[o,(d+l)/2],[o,l]]})}var ft=7,qn=4,xs=8,bs=[184,44],Vn={character:6.4,height:18};function mt(e,t){function n(r,o,l){if(!o)return{item:{kind:"box",box:r,size:e.boxes[r].size},boxes:[r],reads:t.reads[r]};let i=new Set;for(let a of o.boxes)for(let d of t.reads[a])l[t.writers[d]]!==o&&i.add(d);return{item:{kind:"bundle",bundle:o,size:bs},boxes:o.boxes,reads:[...i]}}function s(r,o,l){let[i,a,d]=[[],[],new Map],p=g=>i.push(
g)-1,m=(g,y)=>p({...y,label:g,size:[g.length*Vn.character+14,Vn.height]}),[u,h]=[o[0].enters,o.at(-1).leaves],x=new Set([h,...r.flatMap(({reads:g})=>g)]),w=g=>o[0].boxes[0]<=g&&g<=o.at(-1).boxes.at(-1),f=g=>g!==u&&g!==h&&t.readers[g].length>xs;u!==null&&d.set(u,p({kind:"enter",tensor:u,size:[1,1]}));for(let{item:g,boxes:y,reads:$}of r){let L=p(g),[N,v]=[0,0];for(let b of $)f(b)&&d.delete(b),!d.has(
b)&&(N++<qn||!g.bundle)&&d.set(b,m(`\u2191 ${ge(e.tensors[b].name)}`,{kind:"stub",tensor:b})),d.has(b)&&a.push({tail:d.get(b),head:L,tensor:b,to:g.box??-1});for(let b of y.flatMap(k=>e.boxes[k].writes)){let k=t.readers[b].filter(T=>!g.bundle||l[T]!==g.bundle);if(g.bundle&&(!k.length||!x.has(b)&&v++>=qn))continue;d.set(b,p({kind:"tensor",tensor:b,size:e.tensors[b].size})),a.push({tail:L,head:d.get(
b),tensor:b});let M=b===h?[]:k.filter(T=>f(b)||!w(T));if(!M.length)continue;let O=`\u2193 ${M.length} later ${M.length===1?"use":"uses"}`;a.push({tail:d.get(b),head:m(O,{kind:"onward",tensor:b,box:M[0]}),tensor:b})}}return d.has(h)&&a.push({tail:d.get(h),head:p({kind:"leave",tensor:h,size:[1,1]}),tensor:h}),{title:o.length===1&&!r.some(({item:g})=>g.bundle)?o[0].title:"",backward:o[0].backward,...Un(
i,a)}}return r=>{let o=new Array(e.boxes.length).fill(null);for(let u of r)for(let h of u.boxes)o[h]=u;let l=[],[i,a,d,p]=[[],[],[],null],m=()=>{a.length&&l.push(s(a,i,o)),[i,a]=[[],[]]};for(let u of e.segments){let{boxes:h}=u;if(!p&&!h.some(x=>o[x])){m(),u.items||Object.assign(u,s(h.map(x=>n(x)),[u],o)),l.push(u);continue}!p&&i.length&&i[0].backward!==u.backward&&m(),i.push(u);for(let x of h)p=o[x]??
p,p&&e.boxes[x].kind==="output"?d.push(n(x)):o[x]?x===p.boxes.at(-1)&&(a.push(n(x,p,o),...d),[d,p]=[[],null]):a.push(n(x));!p&&a.length>=ft&&m()}return m(),l}}var Fe={x:18,top:24,bottom:4},ue={row:12,column:44},ws=220,ys=700,vs=1.7,W=10,Yn=e=>Math.max(e.size[0]+2*Fe.x,ws),pe=e=>e.size[1]+Fe.top+Fe.bottom+(ht(e,"leave")?0:10),ht=(e,t)=>e.items.find(n=>n.kind===t);function ks(e){let t=e.reduce((i,a)=>i+pe(a)+ue.row,0),n=e.reduce((i,a)=>i+(Yn(a)+ue.column)*(pe(a)+ue.row),0),s=e.reduce((i,a)=>Math.max(i,pe(a)),0),r=t<=ys?t:Math.max(s,Math.sqrt(n/vs)),o=[],l=1/0;
for(let i of e)l+pe(i)/2>r&&(o.push([]),l=0),o.at(-1).push(i),l+=pe(i)+ue.row;return o}function Ss(e,t){let[n,s]=[ht(e.segment,"leave"),ht(t.segment,"enter")];if(!n||!s)return null;let[r,o]=[e.origin[0]+n.at[0],e.origin[1]+n.at[1]],[l,i]=[t.origin[0]+s.at[0],t.origin[1]+s.at[1]],a=(o+i)/2,[d,p,m]=[e.y+e.height+14,t.x-ue.column/2,t.y-14],u=e.x===t.x?`M${r} ${o}C${r} ${a} ${l} ${a} ${l} ${i}`:`M${r}\
 ${o}V${d-W}q0 ${W} ${W} ${W}H${p-W}q${W} 0 ${W} ${-W}V${m+W}q0 ${-W} ${W} ${-W}H${l-W}q${W} 0 ${W} ${W}V${i}`;return{tensor:s.tensor,path:u,wraps:e.x!==t.x}}function Kn(e){let t=[],n={width:0,height:0},s=0;for(let l of ks(e)){let i=l.reduce((d,p)=>Math.max(d,Yn(p)),0),a=20;for(let d of l){let p=[s+Math.round((i-d.size[0])/2),a+Fe.top];t.push({segment:d,x:s,y:a,width:i,height:pe(d),origin:p}),a+=pe(
d)+ue.row}n.width=s+i,n.height=Math.max(n.height,a+10),s+=i+ue.column}let r=[];for(let l of t)for(let{kind:i,box:a,bundle:d,at:p}of l.segment.items){let m={frame:l,x:l.origin[0]+p[0],y:l.origin[1]+p[1],isFolded:!!d};for(let u of i==="box"?[a]:d?.boxes??[])r[u]=m}let o=t.slice(1).map((l,i)=>Ss(t[i],l));return{frames:t,connectors:o.filter(Boolean),places:r,size:n}}var Xn={width:132,height:96};function Zn(e){let[t,n,s]=[E("path",{class:"land"}),E("path",{class:"dots"}),E("rect",{class:"lens"})],r=E("svg",{class:"minimap","aria-hidden":"true",onpointerdown:i,onpointermove:i},t,n,s),[o,l]=[null,null];function i(a){if(!a.buttons)return;let d=r.getBoundingClientRect();e({x:(a.clientX-d.left)/d.width*o.width,y:(a.clientY-d.top)/d.height*o.height})}return{element:r,
draw(a){({size:o,places:l}=a);let d=Math.min(Xn.width/o.width,Xn.height/o.height);r.setAttribute("width",o.width*d),r.setAttribute("height",o.height*d),r.setAttribute("viewBox",`0 0 ${o.width} ${o.height}`);let p=a.frames.map(({x:m,y:u,width:h,height:x})=>`M${m} ${u}h${h}v${x}h${-h}z`);t.setAttribute("d",p.join(""))},paint({copiesAt:a}){let p=[...new Set([...a.keys()].map(m=>l[m]))].map(({x:m,y:u})=>`\
M${m} ${u}h0`).join("");p!==n.getAttribute("d")&&n.setAttribute("d",p)},show(a){for(let[d,p]of Object.entries(a))s.setAttribute(d,p);r.classList.toggle("hidden",a.width>=o.width&&a.height>=o.height)}}}var $s=6.1,Ms=1.05,Ts=14,Jn=["selected","needs","has","traced","found"];function Es(e){return`M${e[0].join(" ")}C${e.slice(1).flat().join(" ")}`}function Os(e){let[t,n]=e.at(-1),[s,r]=e.findLast(([i,a])=>i!==t||a!==n)??[t,n-1],o=Math.atan2(n-r,t-s),l=i=>`${t-7*Math.cos(o+i)} ${n-7*Math.sin(o+i)}`;return`M${t} ${n}L${l(.5)}L${l(-.5)}z`}function xt(e,t,n,...s){let[r,o]=e.size,l=E("rect",{x:-r/2,y:-o/
2,width:r,height:o,rx:n});return E("g",{transform:`translate(${e.at.join(" ")})`,...t},l,s)}function Cs(e,t){let n={class:`box ${t.kind}`,"data-box":e.box,"data-name":t.name};return xt(e,n,t.kind==="input"||t.kind==="output"?18:6,E("text",{class:"title",y:-2},t.label),E("text",{class:"name",y:11},ge(t.name)),E("title",{},`${t.title}
${t.name}`))}function Ls(e,t,n,{scale:s,largestCopy:r}){let[[o,l],[i,a]]=[t.at,t.size],d=!1,p=n.map(m=>{let u=e.edges.find(({tensor:y,to:$})=>y===m.tensor&&$===m.box),h={in:[o+i/2,l],inside:[o-i/2,l],after:[o,l+a/2+3],before:u?.curve.at(-1)},[x,w]=h[m.where]??h.in;d||=m.where==="before"&&x>o+4;let f=Math.max(12*Math.sqrt(s.of(m)/r),4),g=Oe(m.kind,x,m.where==="before"?w-4:w,f);return E("path",{class:`\
mark ${m.kind}`,d:g},E("title",{},s.about(m)))});return E("g",{class:"copies","data-box":t.box},p,Qn(t,n,s,d))}function Qn(e,t,n,s){let[[r,o],[l,i]]=[e.at,e.size],a=n.sum(t),d=e.bundle?`${a} in ${t.length}`:a,p=d.length*$s+9,[m,u]=[s?r-l/2-4:r+l/2-p+4,o-i/2-9];return[E("rect",{class:"badge",x:m,y:u,width:p,height:14,rx:4}),E("text",{class:"badge-text",x:m+p/2,y:u+10.5},d)]}var As=12;function Ns(e,t){
let{bundle:n,size:s}=e,r=n.within?.length<=As?` in ${n.within}`:"",o=i=>{i.stopPropagation(),t(n)},l=xt(e,{class:"box bundle","data-group":n.title,onclick:o},6,E("text",{class:"title",y:-2},n.label),E("text",{class:"name",y:13},`${n.boxes.length.toLocaleString("en")} nodes${r}`),E("title",{},`${n.title}
Click to unfold`));return l.prepend(E("rect",{class:"under",x:4-s[0]/2,y:4-s[1]/2,width:s[0],height:s[1],rx:6})),l}function Rs(e){return!e||e.growth<Ms?null:E("tspan",{class:"growth",dx:6},`\xD7${e.growth.toFixed(e.growth<9.95?1:0)}`)}function _s(e,t){if(!t&&!e.hasAttribute("data-heat"))return;let n=e.querySelector(".name");n.dataset.own??=n.textContent,n.textContent=t?.text??n.dataset.own,t?e.dataset.
heat=t.heat:delete e.dataset.heat}function gt(e,t){let n=[];if(e.size>0)for(let s of t)e.has(s)&&n.push(e.get(s));return n}function bt(e,t,n,s){let{segment:r}=e,o=r.edges.map(h=>{let x=E("path",{class:"line",d:Es(h.curve)}),w=h.to!==void 0&&E("path",{class:"head",d:Os(h.curve)});return{tensor:h.tensor,element:E("g",{},x,w)}}),l=r.items.filter(h=>["box","bundle"].includes(h.kind)).map(h=>({item:h,members:h.
bundle?.boxes??[h.box],label:h.bundle?.label??t.boxes[h.box].label,element:h.bundle?Ns(h,s):Cs(h,t.boxes[h.box])})),i=r.items.filter(h=>["tensor","stub","onward"].includes(h.kind)).map(h=>{let x=t.tensors[h.tensor],w=E("text",{y:3.6},h.label),g={"data-box":h.box??n[h.tensor],"data-tensor":x.name,"data-jump":h.kind!=="tensor"},y=xt(h,g,9,w,E("title"));return{item:h,tensor:x,text:w,element:y}}),a=E(
"g"),d=[o,l,i].map(h=>h.map(x=>x.element)),p=E("g",{transform:`translate(${e.origin.join(" ")})`},d,a);function m(h,x){let{item:w,tensor:f,text:g,element:y}=h,$=x.orderOf(w.tensor),L=x.changed.has(w.tensor),N=[x.pinned.has(w.tensor)&&"pinned",L&&"changed",L&&x.flashes&&"flash"].filter(Boolean),v=[x.changed.get(w.tensor),x.ambiguous.has(w.tensor),x.padded.get(w.tensor)],b=JSON.stringify([$,x.classOf(
w.tensor),N,v]);if(b===h.look)return;h.look=b,y.lastChild.textContent=[f.name,f.type,x.changed.get(w.tensor)].filter(Boolean).join(`
`),y.setAttribute("class",["pill",w.kind,x.classOf(w.tensor),...N].join(" "));let k=L?Math.min(Math.abs(n[w.tensor]-x.editedBox)*Ts,700):0;y.style.setProperty("--delay",`${k}ms`),w.kind==="tensor"&&A(g,E("tspan",{},f.shape),$.letters&&E("tspan",{class:"letters",dx:6},$.letters),$.digits&&E("tspan",{class:$.letters?"digits":"letters",dx:6},$.digits),x.ambiguous.has(w.tensor)&&E("tspan",{class:"lett\
ers"},"*"),Rs(x.padded.get(w.tensor)))}function u({item:h,members:x,label:w,element:f},g){let[y,$]=[gt(g.copiesAt,x).flat(),gt(g.flags,x)],L=Object.keys(ye).find(b=>$.includes(b));for(let b in ye)f.classList.toggle(b,b===L);f.classList.toggle("pruned",x.every(b=>g.pruned.has(b))),f.classList.toggle("moves",y.some(b=>h.bundle||b.where.startsWith("in")));let[N,v]=[f.querySelector(".title"),(ye[L]??"")+
w];return N.textContent!==v&&(N.textContent=v),_s(f,g.timeOf?.(x)),y.length?h.bundle?Qn(h,y,g.scale):Ls(r,h,y,g):null}return{element:p,paint(h){for(let{tensor:w,element:f}of o)Ce(f,`edge ${h.classOf(w)}`);for(let w of i)m(w,h);let x=E("g",{},l.map(w=>u(w,h)));x.isEqualNode(a)||a.replaceChildren(...x.childNodes)},highlight(h){for(let{members:x,element:w}of l){let f=gt(h.marks,x),g=Jn.find(y=>f.includes(
y));for(let y of Jn)w.classList.toggle(y,y===g)}}}}var eo={ArrowLeft:[80,0],ArrowRight:[-80,0],ArrowUp:[0,80],ArrowDown:[0,-80]};function to(e,t,n){return t+32<=n?(n-t)/2:Math.min(Math.max(n/2-e,n-t-64),16)}function no(e,{onChange:t}){let[n,s]=[null,null],[r,o,l]=[0,0,1],i=!1,a=new Map,d=!1,p=()=>Math.min((e.clientWidth-32)/n.width,(e.clientHeight-32)/n.height,1.2);function m(){let[v,b]=[e.clientWidth,e.clientHeight];r=Math.min(Math.max(r,60-n.width*
l),v-60),o=Math.min(Math.max(o,60-n.height*l),b-60),t({x:r,y:o,scale:l},{x:-r/l,y:-o/l,width:v/l,height:b/l})}function u(v,b=l){l=b,r=to(v.x*l,n.width*l,e.clientWidth),o=to(v.y*l,n.height*l,e.clientHeight),m()}function h(v,b=e.clientWidth/2,k=e.clientHeight/2){let M=Math.min(Math.max(l*v,p()*.7),2.5);r=b-(b-r)*M/l,o=k-(k-o)*M/l,l=M,m()}function x(v,b){r+=v,o+=b,m()}let w=()=>u({x:n.width/2,y:n.height/
2},p());function f(v){let[b,k]=[r+v.x*l,o+v.y*l];return b<64||b>e.clientWidth-64||k<16||k>e.clientHeight-48}function g(){if(p()>=.7)return w();l=.9,r=Math.max((e.clientWidth-n.width*l)/2,16),o=0,f(s)?u(s):m()}function y(v){let b=v.ctrlKey||v.metaKey;if(!b&&!e.matches(":focus-within"))return;v.preventDefault();let k=v.deltaMode?16:1,M=e.getBoundingClientRect(),O=Math.max(-40,Math.min(40,v.deltaY*k));
b?h(Math.exp(-O/130),v.clientX-M.left,v.clientY-M.top):x(-v.deltaX*k,-v.deltaY*k)}function $(){let[v,b=v]=a.values(),k=Math.hypot(v.x-b.x,v.y-b.y);return{x:(v.x+b.x)/2,y:(v.y+b.y)/2,span:k}}function L(v){v.buttons||a.delete(v.pointerId);let[b,k]=[a.get(v.pointerId),{x:v.clientX,y:v.clientY}];if(!b||!d&&Math.hypot(k.x-b.x,k.y-b.y)<4)return;e.setPointerCapture(v.pointerId),d=!0;let M=$();a.set(v.pointerId,
k);let[O,T]=[$(),e.getBoundingClientRect()];x(O.x-M.x,O.y-M.y),M.span&&O.span&&h(O.span/M.span,O.x-T.left,O.y-T.top)}e.addEventListener("wheel",y,{passive:!1}),e.addEventListener("pointerdown",v=>{v.isPrimary&&(a.clear(),d=!1),v.button===0&&a.set(v.pointerId,{x:v.clientX,y:v.clientY})}),e.addEventListener("pointermove",L);for(let v of["pointerup","pointercancel"])e.addEventListener(v,b=>a.delete(b.
pointerId));e.addEventListener("click",v=>d&&v.stopImmediatePropagation(),{capture:!0}),e.addEventListener("keydown",v=>{if(!(v.ctrlKey||v.metaKey)){if(v.key in eo)x(...eo[v.key]);else if(v.key==="+"||v.key==="=")h(1.3);else if(v.key==="-")h(1/1.3);else if(v.key==="0")w();else return;v.preventDefault()}});let N=new ResizeObserver(()=>{!e.clientWidth||!e.clientHeight||(i?m():g(),i=!0)});return N.observe(
e),{fit:w,zoom:h,centreOn:u,reveal(v,b){(!b||f(v))&&u(v,b?l:Math.max(l,.9))},setDrawing(v,b,k){[n,s]=[v,b??{x:0,y:0}],i&&(k?x((k.x-b.x)*l,(k.y-b.y)*l):g())},dispose:()=>N.disconnect()}}var oo=3e3,ro=12e3,zs=.42,Bs=6.2;function Is({items:e}){let{box:t,bundle:n}=e.find(({kind:s})=>s==="box"||s==="bundle");return n?.boxes[0]??t}function Ps({segment:e,x:t,y:n,width:s,height:r},o,l){let[i,a]=[Math.floor((s-44)/Bs),e.title||(o?.title??"")],d=a.length>i?`\u2026${a.slice(1-i)}`:a,p=u=>{u.stopPropagation(),l(o,Is(e))},m=o&&E("g",{class:"fold",transform:`translate(${t+s-14} ${n+13})`,onclick:p},
E("circle",{r:8}),E("path",{d:"M-4 0h8"}),E("title",{},`Fold ${o.title}`));return{outline:E("rect",{class:e.backward?"frame backward":"frame",x:t,y:n,width:s,height:r,rx:10}),title:[E("text",{class:"frame-title",x:t+10,y:n+15},d),m]}}function Ds(e,t){let[n,s]=[t.width/4,t.height/4];return e.x<t.x+t.width+n&&e.x+e.width>t.x-n&&e.y<t.y+t.height+s&&e.y+e.height>t.y-s}var je=e=>e.reduce((t,n)=>t+n.segment.
items.length,0);function so(e,t,{groupOf:n,onSelect:s,onJump:r,onOpen:o,onFold:l}){let[i,a,d]=[E("g"),E("g"),new Map],p=c("div",{class:"canvas",tabindex:0,role:"application","aria-label":"The graph. Press ? for its keys."},E("svg",{width:"100%",height:"100%"},a)),[m,u,h,x,w]=[null,new Map,[],null,{marks:new Map}],f=null;function g(b){for(let[k,M]of d)b.has(k)||(M.element.remove(),d.delete(k));for(let k of b){
if(d.has(k))continue;let M=bt(k,e,t.writers,o);x&&M.paint({...x,flashes:!1}),M.highlight(w),i.append(M.element),d.set(k,M)}}let y=Zn(b=>$.centreOn(b)),$=no(p,{onChange({x:b,y:k,scale:M},O){a.setAttribute("transform",`translate(${b} ${k}) scale(${M})`),p.classList.toggle("far",M<zs),f=O,y.show(O);let T=m.frames.filter(P=>Ds(P,O));p.classList.toggle("outlines-only",je(T)>oo),g(new Set(je(T)>oo?[]:T))}});
function L(){for(let{element:k,tensor:M,wraps:O}of h)Ce(k,`edge ${x.classOf(M)} ${O?"wraps":""}`);let b=new Set([...x.copiesAt.keys()].map(k=>m.places[k].frame));for(let[k,{outline:M}]of u)M.classList.toggle("copying",b.has(k));for(let k of d.values())k.paint(x);y.paint(x)}p.addEventListener("click",b=>{let k=b.target.closest("[data-box]");(k&&(k.hasAttribute("data-jump")||p.classList.contains("fa\
r"))?r:s)(k&&Number(k.dataset.box))});let N=(b,k,M)=>c("button",{title:k,"aria-label":k,onclick:M},b),v=c("div",{class:"zoom"},N("+","Zoom in",()=>$.zoom(1.4)),N("\u2212","Zoom out",()=>$.zoom(1/1.4)),N("Fit","Fit the whole graph",$.fit));return{element:c("div",{class:"drawing"},p,y.element,v),focus:()=>p.focus({preventScroll:!0}),isFolded:b=>m.places[b].isFolded,reveal:(b,k)=>$.reveal(m.places[b],
k),dispose:$.dispose,middleBox(){let b=({x:M,y:O})=>Math.hypot(M-f.x-f.width/2,O-f.y-f.height/2),{places:k}=m;return k.reduce((M,O,T)=>f&&b(O)<b(k[M])?T:M,0)},show(b,k,M=k){let O=k===void 0?null:m.places[M];m=Kn(b),u=new Map(m.frames.map(C=>[C,Ps(C,n(C.segment),l)])),h=m.connectors.map(C=>({...C,element:E("g",{},E("path",{class:"line",d:C.path}))})),g(new Set);let[T,P]=["outline","title"].map(C=>[
...u.values()].map(S=>S[C]));A(a,T,h.map(({element:C})=>C),P,i),y.draw(m),x&&L(),$.setDrawing(m.size,m.places[k??0],O)},paint(b){x=b,x&&L()},highlight(b){w=b,p.classList.toggle("dimmed",!!b.dims);for(let k of d.values())k.highlight(w)},inFrames(b){return je(m.frames)>ro?null:b(m.frames.map(k=>{let[{outline:M,title:O},T]=[u.get(k),bt(k,e,t.writers,o)];return T.paint({...x,flashes:!1}),{frame:k,elements:[
M,O[0],T.element]}}))},whole(b){if(je(m.frames)>ro)return null;p.classList.remove("far","outlines-only"),g(new Set(m.frames));let k=b(a,m.size,getComputedStyle(p).backgroundColor);return $.zoom(1),k}}}var Fs=1500,js=300,Hs=2;function wt(e,t){let n=e.groups.map(f=>({...f,label:ge(f.title)}));for(let f of n)f.depth=f.parent===null?0:n[f.parent].depth+1;let s=n.map(({title:f,first:g,depth:y})=>[y,f,e.boxes[g].name].join()),r=n.reduce((f,g)=>Math.max(f,g.depth+1),0),o=f=>e.boxes[f].kind!=="input"&&e.boxes[f].kind!=="output",l=({first:f,last:g})=>he(f,g+1).filter(o),i=f=>o(f)?n.filter(({first:g,last:y})=>g<=
f&&f<=y):[],[a,d,p]=[new Set,r,null];function m(){let f=[];for(let{id:g,parent:y}of n)f[g]=y!==null&&(f[y]||a.has(y));return n.filter(({id:g})=>a.has(g)&&!f[g]).map(g=>({...g,within:n[g.parent]?.label,boxes:l(g)}))}function u(){let f=[[]],g=0;for(let{boxes:$}of e.segments){g>=ft&&(f.push([]),g=0);for(let L of $)p.has(L)?(f.push([]),g++):o(L)&&f.at(-1).push(L)}let y="no copies";return f.filter($=>$.
length>=Hs).map($=>({title:y,label:y,boxes:$}))}let h=()=>p?u():m(),x=()=>h().reduce((f,{boxes:g})=>f-g.length+1,e.boxes.length);function w(f){[d,p]=[Math.min(Math.max(f,0),r),null];let g=f<=r;a=new Set(n.filter(y=>y.depth>=d||y.isFusion&&g).map(({id:y})=>y))}if(w(r),x()>Fs)for(;d>0&&x()>js;)w(d-1);return{bundles:h,around:i,canFold:n.length>0,isNearCopies:()=>p!==null,changeDepth(f){let g=x();do w(
d+f);while(x()===g&&d>0&&d<r);f>0&&x()===g&&w(r+1)},memento:()=>({depth:d,folded:new Set([...a].map(f=>s[f])),nearCopies:p}),resume(f,g){d=Math.min(f.depth,r+1),a=new Set(n.filter(({id:y})=>f.folded.has(s[y])).map(({id:y})=>y)),p=f.nearCopies&&new Set([...f.nearCopies].map(g))},fold(f){p=null,a.add(f.id)},open(f){if(p)for(let g of f.boxes)p.add(g);else a.delete(f.id)},reveal(f){if(p)p.add(f);else for(let{
id:g}of i(f))a.delete(g)},keepNear(f){p=f&&new Set(f.flatMap(g=>[g,...t.producers(g),...t.consumers(g)]))}}}function ao(e,t,n){let[s,r]=[wt(e,t),mt(e,t)],o=so(e,t,{groupOf:u,onSelect:w,onJump:g,onOpen:y,onFold:$}),[l,i,a,d,p]=[null,null,null,[],[]],m=!1;function u({items:S}){let z=S.flatMap(({kind:I,box:ie,bundle:fe})=>I==="box"?[ie]:fe?[fe.boxes[0],fe.boxes.at(-1)]:[]).filter(I=>!["input","output"].includes(e.boxes[I].kind)),B=({id:I})=>S.some(({bundle:ie})=>ie?.id===I);return z.length&&!s.isNearCopies()?
s.around(z[0]).findLast(I=>I.last>=z.at(-1)&&!B(I)):void 0}let h=(S,_)=>o.show(r(s.bundles()),S,_);function x(){let S=a&&i!==null?t.reach(i,t[a]):[],_=[["found",p],["traced",S],["has",d[0]??[]],["needs",d[1]??[]],["selected",[i]]],z=new Map(_.flatMap(([B,I])=>[...I].map(ie=>[ie,B])));o.highlight({marks:z,dims:a&&i!==null||m})}function w(S){[i,d,a]=[S,[],S===null?null:a],m=!1,x(),n(S)}function f(S,_=!1){
o.isFolded(S)&&(s.reveal(S),h(S)),o.reveal(S,_)}function g(S){S!=null&&(f(S),w(S))}function y(S){s.open(S),h(S.boxes[0])}function $(S,_=i){s.fold(S),h(_),o.reveal(_,!0)}function L(S){let[_,z]=[s.memento(),o.middleBox()],B=S();[s,r]=[wt(e,t),mt(e,t)],s.resume(_,B),[i,d,p]=[B(i)??null,[],[]],o.paint(null),h(B(z),z),x()}let N=()=>[...l.copies,...l.notices.filter(({kind:S})=>S==="error")].map(({box:S})=>S).
filter(S=>S!==null);function v(S){let _=[...new Set(l.copies.toSorted((B,I)=>I.bytes-B.bytes).map(({box:B})=>B))],z=_.indexOf(i);g(_.at(z<0?Math.min(S,0):(z+S)%_.length))}function b(S){S(),h(i??void 0),i!==null&&o.reveal(i,!0)}function k(S){a=a===S?null:S,x()}let[M,O]=[()=>l.copies.length>0,()=>i!==null],T=(S,_)=>({key:S,title:`Trace all its ${_}`,run:()=>k(_),isEnabled:O}),P=(S,_,z,B)=>({key:S,label:_,
title:z,joins:B>0,run:()=>b(()=>s.changeDepth(B)),isEnabled:()=>s.canFold}),C=[{key:"p",label:"\u2039",title:"Previous copy",run:()=>v(-1),isEnabled:M},{key:"n",label:"Copy \u203A",title:"Next copy, largest first",joins:!0,run:()=>v(1),isEnabled:M},{key:"c",label:"Only copies",title:"Show only the copies and their neighbours",run:()=>b(()=>s.keepNear(s.isNearCopies()?null:N())),isOn:()=>s.isNearCopies()},
P("[","Fold","Fold one level",-1),P("]","Unfold","Unfold one level",1),{key:"f",title:"Fold the node's module",run:()=>$(s.around(i).at(-1)),isEnabled:()=>O()&&s.around(i).length>0},{key:"k",title:"Go to its producer",run:()=>g(t.producers(i)[0]),isEnabled:O},{key:"j",title:"Go to its consumer",run:()=>g(i===null?0:t.consumers(i)[0])},T("u","producers"),T("d","consumers"),{key:"Escape",title:"Sele\
ct nothing",run:()=>w(null)}];return h(),{drawing:o,commands:C,goTo:g,select:w,reveal:f,fold:$,trace:k,changeScene:L,around:S=>s.around(S),selected:()=>i,traced:()=>a,update(S){l=S,s.isNearCopies()&&(s.keepNear([...N(),...i===null?[]:[i]]),h(i??o.middleBox()))},light(S){d=S,x()},mark(S,_){[p,m]=[S,_&&S.length>0],x()}}}var co=.7,io=1200,lo=40,Gs="The drawing is too large to print. Fold it, or show only the copies.";function Ws(e,{rows:t,columns:n,sorted:s}){let r=a=>n[s].value(a)??0,o=a=>c("tr",{},n.map(d=>c("td",{class:d.class},(d.cell??d.value)(a)))),l=s===void 0?t:t.toSorted((a,d)=>r(d)-r(a)),i=n.map(({title:a})=>c("th",{},a));return[c("h2",{},`${e}: ${t.length.toLocaleString("en")}`),c("table",{},c("thead",{},
c("tr",{},i)),Ae(c("tbody",{},l.map(o)),n))]}function*Us({frame:e,elements:t}){for(let n=0;n===0||n+lo<e.height;n+=io-lo){let[s,r]=[e.width+4,Math.min(e.height-n,io)+4],o=`${e.x-2} ${e.y+n-2} ${s} ${r}`,l=t.map(i=>i.cloneNode(!0));yield E("svg",{viewBox:o,width:s*co},l)}}function qs(e){let t=e.flatMap(r=>[...Us(r)]),n=c("div",{class:"canvas"},t),s=e.reduce((r,{frame:o})=>Math.max(r,o.width),0);return n.
style.columnWidth=`${s*co*.85}px`,n}function po(e,{drawing:t,legend:n,tables:s,stateNow:r}){let[o,l]=[null,!1];function i(){a();let p=r(),m=Object.entries(s.all()).filter(([u,{rows:h}])=>u!=="Tensors"&&h.length>0);o=c("div",{class:"paper"},c("p",{},`Below is strategy ${p.strategy} on target ${p.target}.`),m.map(([u,h])=>Ws(u,h)),c("h2",{},"The graph, down each column and on to the next"),n.element.
cloneNode(!0),t.inFrames(qs)??c("p",{},Gs)),e.append(o),l=e.classList.contains("dark"),e.classList.remove("dark")}function a(){o&&(o.remove(),o=null,e.classList.toggle("dark",l))}let d=new AbortController;return addEventListener("beforeprint",i,{signal:d.signal}),addEventListener("afterprint",a,{signal:d.signal}),()=>d.abort()}var uo={ArrowDown:1,ArrowUp:-1,PageDown:5,PageUp:-5};function fo(e){let t=(n,s,...r)=>({key:n,title:s,run(){let o=l=>[...e.querySelectorAll(l)].find(i=>i.checkVisibility());r.map(o).find(Boolean)?.focus()}});return[t("l","Go to the layouts, or the panel","aside .result .picker button","aside :is(a, button, input)"),t("i","Go to the input sizes",".size-fields input"),t("r","Go to the table's rows",
"tr.selected","tr[data-box]","[role=tab]",".stepper input"),t("s","Go to the strategies and the target",".total[aria-pressed=true]"),t("g","Go to the drawing",".canvas")]}function mo(e){function t(s){for(let r of e.querySelectorAll("tr[tabindex]"))r.tabIndex=r===s?0:-1}let n=()=>t(e.querySelector("tr[tabindex]:focus")??e.querySelector("tr[tabindex]"));new MutationObserver(n).observe(e,{childList:!0}),
e.addEventListener("focusin",s=>t(s.target.closest("tr"))),e.addEventListener("keydown",s=>{if(!(s.key in uo))return;s.preventDefault();let r=[...e.querySelectorAll("tr[tabindex]")],o=r.indexOf(s.target.closest("tr")),l=Math.min(Math.max(o+uo[s.key],0),r.length-1);r[l].focus()})}var yt=e=>e.toLowerCase().replace(/(?<=\d)x(?=\d)/g,"\xD7"),ho=({orders:e})=>e.map(({letters:t,digits:n,key:s})=>yt(`${t} ${n} ${s}`));function go(e,{onMatches:t,goTo:n,onLeave:s}){let r=c("span",{class:"count","aria-live":"polite"}),o=c("input",{type:"search",placeholder:"Name, op, shape or layout","aria-label":"Search",spellcheck:"false",oninput:x,onkeydown(f){f.key==="Enter"&&a.length&&w(f.shiftKey?
-1:1),f.key==="Escape"&&(o.value="",x(),s())}}),[l,i,a,d,p]=[null,null,[],-1,null],m=()=>yt(o.value).split(/\s+/).filter(Boolean);function u({title:f,name:g,writes:y}){let $=y.map(L=>e.tensors[L]);return yt([f,g,...$.map(L=>`${L.name} ${L.shape} ${L.type.replaceAll(", ","\xD7")}`)].join(" "))}function h(f){l!==e.boxes&&([l,i]=[e.boxes,e.boxes.map(u)]);let g=ho(p);return f.reduce((y,$)=>{let L=g.map(
v=>v.includes($)),N=v=>L[p.tensorOrders[v]];return y.filter(v=>i[v].includes($)||e.boxes[v].writes.some(N))},he(0,i.length))}function x(f){let g=m();a=g.length?h(g):[],d=-1,r.textContent=g.length?`${a.length.toLocaleString("en")} found`:"",t(a,!!f)}function w(f){d=(Math.max(d,f<0?0:-1)+f+a.length)%a.length,r.textContent=`${d+1} of ${a.length.toLocaleString("en")}`,n(a[d])}return{element:c("span",{
class:"search"},o,r),focus:()=>o.select(),update(f){let g=[p??f,f].flatMap(ho).join(" ");p=f,m().some(y=>l!==e.boxes||g.includes(y))&&x()}}}var Vs=900;function Ys(e){let[t,n]=[Y(e),Y(e,"optimal")],s=e.pins.length?"given your pins, ":"",r=t.fails?"fails":`costs ${U(t.bytes)}, with ${t.count}`,o=`Done: ${s}${e.strategy} ${r}. `;if(!n||e.strategy==="optimal")return o;if(n.fails)return`${o}Strategy optimal fails${t.fails?" too":""}. `;let[l,i]=[n.proven?"The optimum":"The best plan found",t.bytes-n.bytes];return t.fails?`${o}${l} runs, an\
d costs ${U(n.bytes)}. `:`${o}${l} costs ${i>0?`${U(n.bytes)}, ${U(i)} less`:"no less"}. `}function Ks(e){let t=n=>new Map(e.flatMap(s=>s[n].map(([r,o,l,i])=>[r,{key:o,letters:l,digits:i}])));return{orders:t("decided"),wanted:t("wanted"),copies:new Set(e.map(({copy:n})=>n)),boxes:new Set(e.map(({box:n})=>n)),fresh:new Set(e.at(-1).decided.map(([n])=>n)),box:e.at(-1).box}}function xo({onStep:e,showOptimum:t}){
let n=(f,g,y)=>c("button",{title:g,"aria-label":g,onclick:y},f),s=n("Play","Play or pause",()=>u(!m)),r=c("input",{type:"range",min:0,"aria-label":"Step",oninput:()=>h(Number(r.value))}),[o,l]=[c("span",{class:"count"}),c("p",{"aria-live":"polite"})],i=c("div",{class:"stepper",hidden:!0},c("div",{},n("\u2039","Previous step",()=>h(p-1)),s,n("\u203A","Next step",()=>h(p+1)),r,o),l),[a,d,p,m]=[null,
null,0,null];function u(f){clearInterval(m),f&&p===a.length&&w(0),m=f?setInterval(()=>w(p+1),Vs):null,s.textContent=f?"Pause":"Play"}function h(f){u(!1),w(f)}function x(){let f=c("button",{class:"link",onclick:t},"Show strategy optimal");return[Ys(d),d.strategy!=="optimal"&&f]}function w(f){p=r.value=Math.min(Math.max(f,0),a.length);let g=a[p];o.textContent=g?`${p+1} of ${a.length}`:"end",g||u(!1),
A(l,g?[c("span",{class:`action ${g.action}`},g.action),H(g.text)]:x()).scrollTop=0,e(g?Ks(a.slice(0,p+1)):null)}return{element:i,isOpen:()=>a!==null,step:f=>h(p+f),open(f,g){[a,d,r.max,i.hidden]=[f,g,f.length,!1],i.parentElement.scrollIntoView({block:"nearest"}),w(0)},close(){u(!1),[a,i.hidden]=[null,!0]}}}var vt=20,Xs=400,Zs=new Intl.Collator("en",{numeric:!0});function bo(e,t,n,s){let[r,o,l]=[c("tr"),c("tbody"),c("div",{class:"tabs",role:"tablist"})],i=c("div",{class:"scroller",onscroll:k},c("table",{},c("thead",{},r),o)),a=c("button",{class:"link",title:"Download this table",onclick:$},"CSV"),d=c("div",{class:"tables"},c("div",{class:"bar"},l,a),i);mo(o);let p={},[m,u,h,x,w]=[null,"Copies",null,0,
new Map],f=()=>`${u} ${m[u].columns[0].title}`,g=()=>p[f()]??{column:m[u].sorted,falls:!0};function y(){let[{rows:T,columns:P},{column:C,falls:S}]=[m[u],g()];if(C===void 0)return T;let{value:_}=P[C],z=(B,I)=>typeof B=="string"?Zs.compare(B,I):(B??0)-(I??0);return T.toSorted((B,I)=>z(_(B),_(I))*(S?-1:1))}function $(){let{columns:T}=m[u],P=[T.map(({title:C})=>C),...y().map(C=>T.map(({value:S})=>S(C)))];
xe(`${e.model}-${u.toLowerCase()}.csv`,Pt(P),"text/csv")}function L({title:T,width:P,falls:C=T==="Bytes"},S){let{column:_,falls:z}=g(),I=c("th",{"aria-sort":_===S&&(z?"descending":"ascending")},c("button",{onclick:()=>{p[f()]={column:S,falls:_===S?!z:C},b()}},T));return I.style.width=P??"",I}function N(T){let P=()=>T.box!==null&&n(T.box);return c("tr",{"data-box":T.box,tabindex:0,onclick:P,onkeydown:C=>C.
key==="Enter"&&P()},m[u].columns.map(C=>c("td",{class:C.class,title:C.value(T)},(C.cell??C.value)(T))))}function v(T){let[{columns:P},C]=[m[u],w],S=P.map(({title:_})=>_).join();return w=new Map,T.map(_=>{let z=JSON.stringify([S,_.box,_.line,...P.map(({value:I})=>I(_))]),B=!w.has(z)&&C.get(z)||N(_);return w.set(z,B),B})}function b(T=vt){let[{columns:P,empty:C},S]=[m[u],y()],_=(...I)=>c("tr",{class:"\
wide"},c("td",{colspan:P.length},I));x=T;let z=I=>c("button",{role:"tab","aria-selected":String(I===u),onclick:()=>O(I)},`${I} `,c("span",{class:"muted"},m[I].rows.length.toLocaleString("en")));A(l,Object.keys(m).map(z)),A(r,P.map(L));let B=S.length>T?`${(S.length-T).toLocaleString("en")} more`:!S.length&&C;Et(Ae(o,P),[...v(S.slice(0,T)),...B?[_(B)]:[]]),M()}function k(){i.scrollTop+2*i.clientHeight>
i.scrollHeight&&x<m[u].rows.length&&b(2*x)}function M(){for(let T of o.children)T.classList.toggle("selected",T.dataset.box===String(h))}function O(T){u=T,b(),i.scrollTop=0}return{element:d,open:O,all:()=>m,update(T){m=s(Wt(e,t,T)),m[u]||(u="Copies"),b(Math.max(x,vt))},select(T){h=T;let P=y().findIndex(z=>T!==null&&z.box===T);P>=x&&P<Xs&&b(P+vt),M();let C=o.querySelector(".selected"),[S,_]=[i.scrollTop+
r.offsetHeight,i.scrollTop+i.clientHeight];C&&(C.offsetTop<S||C.offsetTop+C.offsetHeight>_)&&(i.scrollTop=C.offsetTop-i.clientHeight/2)}}}var wo={current:"What happens today: each node keeps the file's layout if the target allows it",propagate:"Greedy, as in XLA: spread the pins, then the heaviest kernels' layouts",optimal:"The least that can be copied under this target's model",tuned:"The changes that tuning chose"},yo=e=>["current","propagate","optimal"].every(t=>Y(e,t));function Js({change:e,fails:t}){return e!==0&&c("span",{class:`\
change ${e>0||t?"worse":"better"}`},ce(e))}function Qs({bytes:e,moved:t,padding:n}){return c("span",{class:"row padding"},`${e>t?"with":"+"} ${U(n)} padding`)}function ea(e,t){return[[c("span",{class:"strategy"},e),c("b",{},"\u2026"),t&&"\xA0"].map(s=>s&&c("span",{class:"row"},s)),c("span",{class:"bar"})]}function vo(e,{editable:t,act:n,fastest:s}){let r=new Map(Object.keys(wo).map(f=>[f,c("button",
{class:"total","data-strategy":f,onclick:()=>n({action:"strategy",name:f})})])),o=c("select",{"aria-label":"Target",onchange:()=>n({action:"target",name:o.value})}),l=c("select",{"aria-label":"Pins",onchange:()=>n({action:"pinned",name:l.value==="yours"})},["yours","none"].map(f=>c("option",{},f))),[i,a]=[c("label",{},"Target",o),c("label",{},"Pins",l)],d=c("button",{onclick:()=>n({action:"redo"})},
"Redo"),p=c("button",{onclick:()=>n({action:"undo"})},"Undo"),m=c("button",{onclick:()=>n({action:"reset"})},"Reset"),u=Te({type:"number",min:0,max:e.configs-1,placeholder:`0 to ${e.configs-1}`},({value:f})=>f&&n({action:"config",number:Number(f)})),[h,x]=[c("div",{class:"muted"}),c("div",{class:"muted baseline"})];return{element:c("header",{},c("div",{class:"model"},c("h1",{title:e.model},e.model),
c("div",{class:"muted",title:e.about},e.about),h,x),c("div",{class:"totals",role:"group","aria-label":"Strategies"},[...r.values()],s),c("div",{class:"settings"},t&&e.configs>0&&c("label",{},"Config",u),i,a,t&&c("div",{},p,d,m))),update(f){let g=Math.max(1,...f.totals.map($=>$.moved+$.padding)),y=f.totals.some($=>$.padding>0);r.forEach(($,L)=>{let N=Y(f,L);if($.setAttribute("aria-pressed",L===f.strategy),
$.hidden=L==="tuned"&&(!N||!!f.time?.fastest),!N){A($,ea(L,y));return}$.title=`${wo[N.strategy]}.
${N.bytes.toLocaleString("en")} bytes, ${N.verdict}.`;let v=["moved","padding"].map(b=>{let k=c("span",{class:b});return k.style.width=`${100*N[b]/g}%`,k});A($,c("span",{class:"row"},c("span",{class:"strategy"},N.strategy),N.fails?c("span",{class:"change worse"},"\u26A0 fails"):N.count),c("span",{class:"row"},c("b",{},N.cost),Js(N)),y&&Qs(N),c("span",{class:"bar"},v))}),Ee(u,String(f.config??"")),
[h.textContent,h.title,h.hidden]=[`bytes at ${e.sizes}`,e.sizes,!e.sizes],[x.textContent,x.hidden]=[`as written, without pins: ${f.baseline}`,!f.baseline],o.length!==f.targets.length&&A(o,f.targets.map($=>c("option",{value:$},$))),[i.hidden,a.hidden]=[f.targets.length<2,!f.hadPins],[o.value,l.value]=[f.target,f.pins.length?"yours":"none"],d.disabled=!f.canRedo,o.title=f.targetAbout,p.disabled=!f.canUndo,
m.disabled=!f.canReset}}}function ko(e,t){let{scene:n,editable:s,request:r}=t,[o,l,i,a]=[null,null,null,0],d=c("div",{class:"explorer",tabindex:-1}),[p,m,u]=[Ge(n),yn(),Gn()],{ask:h,element:x}=Wn(d,t.request),w=ao(n,p,Mo),{drawing:f,goTo:g}=w,y=go(n,{onMatches:w.mark,goTo:g,onLeave:f.focus}),$=xo({onStep:fe,showOptimum:()=>z({action:"strategy",name:"optimal"})}),L=In(n,{state:()=>o??t.state(),editable:s,act:z,onSwitch:I}),
[N,v]=[vo(n,{editable:s,act:z,fastest:L.card}),Lt(m,n)],b=bo(n,p,g,L.tables),k=s?jt(n,{ask:h,act:z,showError:R=>u.show(R,!0)}):null,M=[y,v,b],[O,T]=[c("div",{class:"page"}),c("div")],P=c("aside",{"aria-label":"Details"},O,k?.element),C=(R,D,j)=>({key:R,title:j,run:()=>z({action:D})}),S=Pn(d,y,[{key:"/",title:"Search",run:y.focus},...fo(d),...w.commands,{key:"w",label:"Watch",title:"Watch propagati\
on",run:ie,isOn:$.isOpen,isEnabled:()=>o.hasSteps},{key:",",title:"Previous step",run:()=>$.step(-1),isEnabled:$.isOpen},{key:".",title:"Next step",run:()=>$.step(1),isEnabled:$.isOpen},...s?[C("z","undo","Undo"),C("Z","redo","Redo")]:[],...L.commands,{label:"SVG",title:"Download the drawing",run:$o}]);f.element.append(u.element,x,S.help);let _=[S.element,$.element,f.element,L.legend,v.element,b.element];
d.append(N.element,T,c("main",{},c("div",{class:"stage"},_),P));async function z(R){let D=await h(R),j=!D.error&&!D.stopped;j||N.update(o);let te=j&&(R.action==="pin"||R.action==="unpin")&&i,X=[D.message,D.stopped&&"Stopped. The plan is as it was.",te&&qe(te)];return te?.failure&&X.reverse(),u.show(D.error??X.filter(Boolean).join(" "),!!(D.error||te?.failure)),j}function B(R){l=At(o,m,{changes:i,editedBox:w.
selected(),settled:R}),f.paint(R?l:L.painted(l))}function I(){$.close(),B(null);for(let R of[L,S,b])R.update(o)}async function ie(){if($.isOpen())return $.close(),fe(null);if(!(o.isReplayed||o.strategy==="propagate")&&!await z({action:"strategy",name:"propagate"}))return;let[D,{steps:j}]=[o,await h({action:"steps"})];j?.length&&D===o?$.open(j,o):u.show("There are no steps to show for this graph."),
S.update()}function fe(R){B(R),w.light([R?.box==null?[]:[R.box]]),R?.box!=null&&w.reveal(R.box,!0)}let So=po(d,{drawing:f,legend:v,tables:b,stateNow:()=>o});function $o(){let R=f.whole(It);R?xe(`${n.model}.svg`,R,"image/svg+xml"):u.show("The drawing is too large for one file. Fold it, or show only the copies.",!0)}function Mo(R){b.select(R),S.update(),He(!0)}async function He(R){let[D,j]=[++a,w.selected()],
X={scene:n,state:o,paint:l,changes:i,links:p,navigation:w,editable:s,ask:h,act:z,price:(me,Me)=>t.request({action:"price",key:me,layout:Me}),goTo:g,request:r},le=j===null&&Qt(X);if(j!==null){let{details:me,record:Me,error:St,stopped:Ao}=await h({action:"details",box:j});if(D!==a||Ao)return;if(St)return u.show(St,!0);if(!Me)return;let No=me?.copies.length?me.copies:me?.results??[],$t=Ro=>No.flatMap(
({chains:_o})=>_o[Ro]??[]);$.isOpen()||w.light([$t(0),$t(1)]),le=wn(j,Me,me,X)}R&&O.matches(":focus-within")&&f.focus(),R?A(O,le).scrollTop=0:jn(O,()=>A(O,le))}function To(R){let D=({kind:X,name:le})=>`${X} ${le}`,[j,te]=[n.boxes,new Map(R.boxes.map((X,le)=>[D(X),le]))];return Object.assign(n,R),Object.assign(p,Ge(n)),X=>j[X]?te.get(D(j[X])):void 0}function kt(R){let D=o;if(!(D===t.state()&&!R)){o=
t.state(),R&&w.changeScene(()=>To(R)),i=D&&!R?Bt(D,o):null,$.close(),m.update(o),B(null);for(let j of[w,L,S,k,...D&&!R?[]:M])j?.update(o);N.update(o),A(T,Hn(o,g,()=>b.open("Notices"))),requestAnimationFrame(()=>setTimeout(Eo,0,o,D))}}async function Eo(R,D){if(R!==o)return;if(D)for(let te of M)te.update(o);let j=D?null:o.time?.measured?.opensAt;j!=null&&w.selected()===null&&w.reveal(j),He(!1),yo(o)||
await Oo(R),D&&s&&R===o&&t.request({action:"still"})}async function Oo(R){let{totals:D}=await h({action:"totals"});R!==o||!D||(o.totals=D,N.update(o),w.selected()===null&&He(!1))}e.attachShadow({mode:"open"}).append(Cn(),d);let[Co,Lo]=[Ln(d),Fn(d,f.focus)];return kt(),{refresh:kt,goTo:g,dispose(){Co(),Lo(),So(),$.close(),f.dispose()}}}async function ta(){let e=Uint8Array.from(atob(document.getElementById("data").textContent),t=>t.charCodeAt(0));return new Response(new Blob([e]).stream().pipeThrough(new DecompressionStream("gzip"))).json()}async function na(){let e=await ta(),t=({state:a})=>({target:a.target,strategy:a.strategy,pinned:a.pins.length>0}),n=a=>e.plans.find(d=>Object.entries(t(d)).every(([p,m])=>m===a[p])),s=[...new Set(
e.plans.map(({state:a})=>a.target))],r=n(e.chosen);async function o({action:a,name:d,box:p}){if(a==="details")return{details:e.details[r.details[p]],record:e.records[p]};if(a==="steps")return{steps:r.steps};let m=a==="own"?e.chosen:{...t(r),[a]:d},u=n(m)??n({...m,strategy:"optimal"});return!u&&a==="strategy"?{error:"That plan would need a compilation, so the report lacks it."}:u?u===r?{}:(r=u,i.refresh(),
{}):{error:"That target refuses one of the pins."}}let l=()=>({...r.state,targets:s,hadPins:e.chosen.pinned}),i=ko(document.getElementById("explorer"),{scene:Mt(e.scene),state:l,request:o});for(let a of document.querySelectorAll("section a[data-plan]"))a.addEventListener("click",async()=>{let{plan:d,box:p}=a.dataset;await o({action:"own"}),d==="optimal"&&await o({action:"strategy",name:"optimal"}),
d==="unpinned"&&await o({action:"pinned",name:!1}),p!==void 0&&i.goTo(Number(p))})}na();
